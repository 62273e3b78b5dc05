// Finds what a path names, and says why it cannot be used.
"use strict";

const { types } = require("node:util");
const { Failure, show } = require("./errors");

const { construct } = Reflect;
const { getOwnPropertyNames, getPrototypeOf } = Object;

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

/** A value, with its owner and the names that led to it. */
class Reference {
  /** @param {any} start @param {string[]} path */
  constructor(start, path) {
    this.value = start;
    this.path = path;
    for (this.at = 0; this.at < path.length; this.at++) {
      if (this.value == null) throw this.unusable(`which has no ${path[this.at]}`);
      this.owner = this.value;
      this.value = this.value[path[this.at]];
    }
  }

  /** An ES module cannot be called; its default export stands for it. */
  callee() {
    if (this.at === 0 && types.isModuleNamespaceObject(this.value)) this.value = /** @type {any} */ (this.value).default ?? this.value;
    return this.value;
  }

  exists() {
    return this.at === 0 || this.path[this.at - 1] in Object(this.owner);
  }

  /** @param {string} complaint */
  unusable(complaint) {
    const name = this.at > 0 ? this.path.slice(0, this.at).map(String).join(".") : "the value";
    const lookalikes = this.value === undefined ? { unknown: this.path[this.at - 1], known: namesOf(this.owner) } : {};
    return new Failure(`${name} is ${show(this.value, 0)}, ${complaint}`, lookalikes);
  }
}

/** Finds a name of the library's own, as opposed to one that it inherits from JavaScript. @param {any} library @param {string} name @param {boolean} mayLack */
function libraryName(library, name, mayLack) {
  const owners = types.isModuleNamespaceObject(library) ? [library, /** @type {any} */ (library).default] : [library];
  const has = (/** @type {any} */ owner) => name in Object(owner) && (!(name in Function.prototype) || namesOf(owner).includes(name));
  if (!owners.some(has) && mayLack) return undefined;
  if (!owners.some(has)) throw new Failure(`the library has no ${name}`, { unknown: name, known: owners.flatMap(namesOf) });
  return new Reference(owners.find(has), [name]);
}

/**
 * Goes by the names of the error's classes, then by what the module exports.
 * @param {any} error @param {string} name @param {any} exports @param {any} given what a variable of steps holds for the first name
 */
function hasClass(error, name, exports, given) {
  if (Object(error) !== error) return false;
  for (let prototype = getPrototypeOf(error); prototype; prototype = getPrototypeOf(prototype)) {
    if (prototype.constructor?.name === name) return true;
  }
  const [first, ...rest] = name.split(".");
  const exportedClass = rest.reduce((owner, key) => owner?.[key], given ?? exports?.[first]);
  return error.name === name || (isConstructor(exportedClass) && error instanceof exportedClass);
}

module.exports = { Reference, hasClass, isConstructor, libraryName, namesOf };
