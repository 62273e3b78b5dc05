// Python's meaning for the data of steps: which values are data, and their truth, items and text.
"use strict";

const { types } = require("node:util");
const { DataError, Failure, show } = require("./errors");
const values = require("./values");

const { isArray } = Array;
const { fromEntries, getPrototypeOf, keys } = Object;

/** What `range` gives. */
class Range {
  /** @param {number} start @param {number} step @param {number} length */
  constructor(start, step, length) {
    this.start = start;
    this.step = step;
    this.length = length;
  }

  /** @param {number} start @param {number} stop @param {number} step */
  static between(start, stop, step) {
    return new Range(start, step, Math.max(0, Math.ceil((stop - start) / step)));
  }

  *[Symbol.iterator]() {
    for (let i = 0; i < this.length; i++) yield this.start + i * this.step;
  }
}

/** The start, stop and step of a slice. */
class Slice {
  /** @param {any[]} bounds */
  constructor(bounds) {
    this.bounds = bounds;
  }

  /** Returns the indexes that the slice selects from a sequence. @param {number} length */
  indexes(length) {
    const [start, stop, step = 1] = this.bounds.map((bound) => (bound == null ? undefined : integer(bound)));
    if (step === 0) throw new DataError("ValueError", "a slice cannot have a step of zero");
    const [lowest, highest] = step < 0 ? [-1, length - 1] : [0, length];
    const clamp = (/** @type {number} */ at) => Math.min(Math.max(at < 0 ? at + length : at, lowest), highest);
    return Range.between(start === undefined ? (step < 0 ? highest : 0) : clamp(start), stop === undefined ? (step < 0 ? -1 : length) : clamp(stop), step);
  }
}

/** Whether a value is what Python would hold as a dict. @param {any} value */
const isPlain = (value) => typeof value === "object" && value !== null && [null, Object.prototype].includes(getPrototypeOf(value)) && !isIterator(value);

/** @param {any} value */
const isIterator = (value) => typeof value?.next === "function" && (Symbol.iterator in value || Symbol.asyncIterator in value);

/** @param {any} value */
const isNumber = (value) => typeof value === "number" || typeof value === "bigint" || typeof value === "boolean";

/** @param {any} value */
const isData = (value) => Object(value) !== value || isArray(value) || isPlain(value) || types.isUint8Array(value) || types.isSet(value);

/** Converts a value to an index or a count. @param {any} value */
function integer(value) {
  if (!isNumber(value) || !Number.isInteger(Number(value))) throw new DataError("TypeError", `an integer is needed here, not ${show(value, 0)}`);
  return Number(value);
}

/** @param {any} value */
function refusePromise(value) {
  if (types.isPromise(value)) throw new Failure("nothing can be told of a promise; write `await` before it");
}

/** Returns a text's characters, as Python counts them. @param {string} text @returns {string | string[]} */
const characters = (text) => (/[\ud800-\udbff]/.test(text) ? [...text] : text);

/** Returns how many items a value has, or undefined. @param {any} value */
function size(value) {
  if (typeof value === "string") return characters(value).length;
  if (types.isMap(value) || types.isSet(value)) return value.size;
  if (isPlain(value)) return keys(value).length;
  return isArray(value) || types.isTypedArray(value) || value instanceof Range ? value.length : undefined;
}

/** @param {any} value */
function truth(value) {
  if (typeof value === "boolean") return value;
  refusePromise(value);
  return typeof value === "object" && value !== null ? size(value) !== 0 : Boolean(value) || Number.isNaN(value);
}

/** A plain object gives its keys, as a dict does. @param {any} value */
function iterable(value) {
  refusePromise(value);
  if (value?.[Symbol.iterator] || value?.[Symbol.asyncIterator]) return value;
  if (!isPlain(value)) throw new DataError("TypeError", `${show(value, 0)} has no items`);
  return keys(value);
}

/** @param {any} value */
const drain = (value) => values.drain(iterable(value));

/** @param {any} mapping @returns {[any, any][]} */
function entries(mapping) {
  if (types.isMap(mapping)) return [...mapping];
  if (Object(mapping) !== mapping || isArray(mapping)) throw new DataError("TypeError", `${show(mapping, 0)} is no mapping`);
  return Object.entries(mapping);
}

/** @param {any} key */
function asKey(key) {
  if (Object(key) === key) throw new Failure(`${show(key, 0)} cannot be a key of an object; for that, write \`new globalThis.Map(…)\``);
  return key;
}

/** @type {Record<string, (parts: any[]) => any>} */
const make = {
  dict: (pairs) => fromEntries(pairs.map(([key, item]) => [asKey(key), item])),
  slice: (bounds) => new Slice(bounds),
  set: (items) => require("./compare").setOf(items),
  join: (parts) => parts.join(""),
  format: ([value, conversion, spec]) => require("./text").format(value, conversion, spec),
};

module.exports = { Range, Slice, asKey, characters, drain, entries, integer, isData, isIterator, isNumber, isPlain, iterable, make, refusePromise, size, truth };
