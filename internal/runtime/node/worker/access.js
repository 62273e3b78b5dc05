// Reads and writes the variables, properties and items of steps.
"use strict";

const { types } = require("node:util");
const { Range, Slice, asKey, characters, drain, integer, isData, isNumber, isPlain } = require("./data");
const { DataError, Failure, show } = require("./errors");
const { Reference, namesOf } = require("./names");

const { isArray } = Array;
const { hasOwn } = Object;

// What reading a missing property gives; see `absence` in internal/runtime/node/lower_expressions.go.
const [REFUSED, KEPT, EXPECTED] = [1, 2, 3];

/** The marker that a variable holds after it was assigned a missing property. */
class Missing {
  /** @param {any} owner @param {any} key */
  constructor(owner, key) {
    this.owner = owner;
    this.key = key;
  }
}

const unbound = new Missing(undefined, undefined);

/** A comparison has read a property that does not exist. */
class Absence extends Failure {
  /** @param {Missing} missing */
  constructor({ owner, key }) {
    super(`there is no property ${String(key)}; to say so, compare it with \`undefined\``, { unknown: String(key), known: namesOf(owner) });
  }

  /** Returns the exception that Python would raise here, if a `raises` expects that class. @param {string} name */
  asked(name) {
    return ["KeyError", "LookupError"].includes(name) ? new DataError("KeyError", this.message) : this;
  }
}

/** @param {Missing} missing @param {number} rule */
function absent(missing, rule) {
  if (rule === REFUSED) throw new Absence(missing);
  return rule === KEPT ? missing : undefined;
}

/** Returns the items of a value whose index is a position, or undefined. @param {any} value */
function sequenceOf(value) {
  if (typeof value === "string") return characters(value);
  return isArray(value) || types.isTypedArray(value) || value instanceof Range ? value : undefined;
}

/** @param {any} owner @param {number} length @param {any} key */
function position(owner, length, key) {
  const at = integer(key);
  if (at < -length || at >= length) throw new DataError("IndexError", `there is no item ${at} in ${show(owner, 0)}, of length ${length}`);
  return at < 0 ? at + length : at;
}

/** @param {any} owner @param {Slice} slice */
function sliced(owner, slice) {
  const items = sequenceOf(owner);
  if (items === undefined) {
    const [start, stop, step] = slice.bounds;
    if (step != null || typeof owner?.slice !== "function") throw new DataError("TypeError", `${show(owner, 0)} cannot be sliced so`);
    return owner.slice(start ?? undefined, stop ?? undefined);
  }
  const indexes = slice.indexes(items.length);
  if (items instanceof Range) return new Range(items.start + indexes.start * items.step, items.step * indexes.step, indexes.length);
  const picked = Array.from(indexes, (at) => items[at]);
  if (typeof owner === "string") return picked.join("");
  return isArray(owner) ? picked : owner.constructor.from(picked);
}

/** @param {any} owner @param {any} key @param {number} rule */
function item(owner, key, rule) {
  if (key instanceof Slice) return sliced(owner, key);
  const items = isNumber(key) ? sequenceOf(owner) : undefined;
  if (items !== undefined) {
    if (rule >= KEPT && (key >= items.length || key < -items.length)) return absent(new Missing(owner, key), rule);
    const at = position(owner, items.length, key);
    return items instanceof Range ? items.start + at * items.step : items[at];
  }
  if (types.isMap(owner) && (owner.has(key) || !(asKey(key) in owner))) return owner.has(key) ? owner.get(key) : absent(new Missing(owner, key), rule);
  if (isPlain(owner)) return hasOwn(owner, asKey(key)) ? owner[key] : absent(new Missing(owner, key), rule);
  if (isNumber(owner) || owner == null || types.isSet(owner)) throw new DataError("TypeError", `${show(owner, 0)} has no items to take by a key`);
  return get(owner, [typeof key === "number" && key < 0 && owner.at ? owner.length + key : asKey(key)], rule);
}

/** @param {any} owner @param {string[]} path @param {number} rule */
function get(owner, path, rule) {
  const reference = new Reference(owner, path);
  return reference.value !== undefined || reference.exists() ? reference.value : absent(new Missing(reference.owner, path.at(-1)), rule);
}

/** @param {any[]} owner @param {Slice} slice @param {any[]} items */
function setSlice(owner, slice, items) {
  const indexes = slice.indexes(owner.length);
  if (indexes.step === 1) return void owner.splice(indexes.start, indexes.length, ...items);
  if (items.length !== indexes.length) throw new DataError("ValueError", `${items.length} items cannot be assigned to a slice of ${indexes.length}`);
  [...indexes].forEach((at, i) => (owner[at] = items[i]));
}

/** @type {Record<string, (...args: any[]) => any>} */
const operations = {
  get,
  item,
  read(value, rule) {
    if (value === unbound) throw new Failure("a variable of this step is not bound here");
    return value instanceof Missing ? absent(value, rule) : value;
  },
  keyed: (owner, key) => ((isArray(owner) && key < 0) || types.isMap(owner) ? new Reference(item(owner, key, EXPECTED), []) : new Reference(owner, [key])),
  setProperty(owner, key, value) {
    owner[key] = value;
  },
  deleteProperty(owner, key) {
    if (!(key in Object(owner))) throw new Absence(new Missing(owner, key));
    delete owner[key];
  },
  setItem(owner, key, value) {
    if (typeof owner === "string") throw new DataError("TypeError", "an item of a text cannot be assigned");
    if (key instanceof Slice && isArray(owner)) setSlice(owner, key, drain(value));
    else if (types.isMap(owner)) owner.set(key, value);
    // As in JavaScript, and unlike in Python, the index just past the end can be assigned.
    else if (sequenceOf(owner) && isNumber(key) && key !== owner.length) owner[position(owner, owner.length, key)] = value;
    else owner[asKey(key)] = value;
  },
  deleteItem(owner, key) {
    if (isArray(owner) && (key instanceof Slice || isNumber(key))) {
      const indexes = key instanceof Slice ? [...key.indexes(owner.length)] : [position(owner, owner.length, key)];
      for (const at of indexes.sort((a, b) => b - a)) owner.splice(at, 1);
    } else if (types.isMap(owner) ? !owner.delete(key) : !hasOwn(Object(owner), asKey(key))) {
      throw new DataError(isPlain(owner) || types.isMap(owner) ? "KeyError" : "TypeError", `there is no key ${show(key, 0)}`);
    } else if (!types.isMap(owner)) delete owner[key];
  },
};

/** Python and JavaScript both have these methods, and mean different things by them. */
const SHARED = ["split", "replace", "pop", "sort", "join", "find"];

/** Whether a call may be of one of Python's methods of data. @param {Reference} reference */
function mayBePythons({ owner, path, value }) {
  if (path.length === 0 || owner == null || !(isData(owner) || types.isMap(owner))) return false;
  return value === undefined || (SHARED.includes(path[path.length - 1]) && !isPlain(owner));
}

module.exports = { Absence, Missing, mayBePythons, operations, position, unbound };
