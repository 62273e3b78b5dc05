// Lists the public names of a module, class or object.
"use strict";

const { Failure } = require("./errors");
const { namesOf } = require("./names");

/** Returns a property's kind and signature. @param {any} owner @param {string} name */
function describe(owner, name) {
  try {
    const value = name in Object(owner) ? owner[name] : owner.prototype[name];
    if (typeof value !== "function") return ["value", ""];
    const source = Function.prototype.toString.call(value);
    const isClass = source.startsWith("class") || (/^[A-Z]/.test(name) && namesOf(value.prototype).length > 1);
    const head = source.startsWith("class") ? /\bconstructor\s*\(([^)]*)\)/ : /^(?:async\s+)?([\w$]+)\s*=>|^[^(]*\(([^)]*)\)/;
    const parameters = head.exec(source)?.slice(1).find((group) => group !== undefined) ?? "";
    return [isClass ? "class" : "function", `(${parameters.replace(/\s+/g, " ").trim().slice(0, 200)})`];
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

module.exports = { publicNames };
