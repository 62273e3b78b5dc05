// Describes one name of a module.
"use strict";

const { namesOf } = require("./names");

const sourceOf = (/** @type {Function} */ value) => Function.prototype.toString.call(value);

/** @param {string} name @param {any} value */
const isClass = (name, value) => sourceOf(value).startsWith("class") || ((/^[A-Z]/.test(name) || /^[A-Z]/.test(value.name)) && namesOf(value.prototype).length > 1);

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

module.exports = { isClass, parametersOf, sourceOf };
