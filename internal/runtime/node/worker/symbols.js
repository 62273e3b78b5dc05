// Describes one name of a module, and lists the public ones.
"use strict";

const { Failure } = require("./errors");
const { namesOf } = require("./names");

const sourceOf = (/** @type {Function} */ value) => Function.prototype.toString.call(value);

/** @param {string} name @param {any} value */
const isClass = (name, value) => sourceOf(value).startsWith("class") || (/^[A-Z]/.test(name) && namesOf(value.prototype).length > 1);

/** Splits a function's parameters at the commas that are in no bracket. @param {Function} value */
function parametersOf(value) {
  const source = sourceOf(value);
  const head = source.startsWith("class") ? /\bconstructor\s*\(/.exec(source) : /^(?:async\s+)?([\w$]+)\s*=>|^[^(]*\(/.exec(source);
  if (!head || head[1]) return head ? [head[1]] : [];
  const parameters = [""];
  let depth = 0;
  for (const character of source.slice(head.index + head[0].length, head.index + 2000)) {
    depth += Number("([{".includes(character)) - Number(")]}".includes(character));
    if (depth < 0) break;
    if (depth === 0 && character === ",") parameters.push("");
    else parameters[parameters.length - 1] += character;
  }
  return parameters.map((text) => text.replace(/\s+/g, " ").trim().slice(0, 200)).filter(Boolean);
}

/** Returns a property's kind and signature. @param {any} owner @param {string} name */
function describe(owner, name) {
  try {
    const value = name in Object(owner) ? owner[name] : owner.prototype[name];
    return typeof value === "function" ? [isClass(name, value) ? "class" : "function", `(${parametersOf(value).join(", ")})`] : ["value", ""];
  } catch {
    return ["value", ""];
  }
}

/** Returns the name, kind, signature and documentation of each. @param {any} owner */
function publicNames(owner) {
  if (owner == null) throw new Failure("the module has no such name");
  const isFunction = typeof owner === "function";
  const names = new Set([...namesOf(owner), ...(isFunction ? namesOf(owner.prototype) : [])]);
  const hidden = isFunction ? /^(_|(constructor|prototype|length|name|arguments|caller)$)/ : /^(_|constructor$|module\.exports$)/;
  return [...names].filter((name) => !hidden.test(name)).sort().map((name) => [name, ...describe(owner, name), ""]);
}

module.exports = { isClass, parametersOf, publicNames, sourceOf };
