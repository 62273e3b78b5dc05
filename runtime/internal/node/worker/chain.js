// Follows a chain of steps from a module.
"use strict";

const { types } = require("node:util");
const { Failure, show } = require("./errors");

const { apply, construct } = Reflect;
const { getOwnPropertyNames, getPrototypeOf } = Object;

/** @typedef {{path: string[], op: "get" | "call" | "new" | "callIfCallable", args: any[], tap: boolean}} Step */

/** @param {any} value @returns {string[]} */
function namesOf(value) {
  const isRoot = value == null || value === Object.prototype || value === Function.prototype;
  return isRoot ? [] : [...getOwnPropertyNames(value).slice(0, 5000), ...namesOf(getPrototypeOf(value))];
}

/** @param {any} value */
function isConstructor(value) {
  try {
    construct(Object, [], value);
    return true;
  } catch {
    return false;
  }
}

/** @param {any} owner @param {string} name */
const lookalikes = (owner, name) => ({ unknown: name, known: namesOf(owner) });

/** @param {any} start @param {Step} step */
function take(start, { path, op, args }) {
  /** @type {any} */
  let owner;
  let value = start;
  let at = 0;
  for (; at < path.length && value != null; at++) {
    owner = value;
    value = value[path[at]];
  }
  // An ES module cannot be called; its default export stands for it.
  if (path.length === 0 && op !== "get" && types.isModuleNamespaceObject(value)) value = start.default ?? start;
  const name = at > 0 ? path.slice(0, at).join(".") : "the value";
  const unusable = (/** @type {string} */ complaint) =>
    new Failure(`${name} is ${show(value, 0)}, ${complaint}`, value === undefined ? lookalikes(owner, path[at - 1]) : {});
  if (at < path.length) throw unusable(`which has no ${path[at]}`);
  if (op === "get") return value;
  if (op === "new") {
    if (!isConstructor(value)) throw unusable("not a constructor");
    return construct(value, args);
  }
  if (typeof value === "function") return apply(value, owner, args);
  if (op === "callIfCallable" && (at === 0 || path[at - 1] in Object(owner))) return value;
  throw unusable("not a function");
}

/**
 * Returns the result in a box, so that a promise stays one.
 * @param {any} value @param {Step[]} steps @param {boolean} awaits
 */
async function follow(value, steps, awaits) {
  for (let i = 0; i < steps.length; i++) {
    let next = take(value, steps[i]);
    if (awaits) next = await next;
    else if (types.isPromise(next)) next.catch(() => {});
    if (!steps[i].tap) value = next;
  }
  return { value };
}

module.exports = { follow, isConstructor, namesOf };
