// The functions that a plan can name.
"use strict";

const { inspect } = require("node:util");
const { Range, drain, integer, iterable, size, truth } = require("./data");
const { DataError, Failure, show } = require("./errors");
const { loadOther, sandboxPath } = require("./modules");
const { settle } = require("./values");

const { lstatSync, mkdirSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");

/** @param {any} value */
function len(value) {
  const length = size(value) ?? (typeof value === "object" ? (value?.length ?? value?.size) : undefined);
  if (typeof length !== "number") throw new DataError("TypeError", `${show(value, 0)} has no length`);
  return length;
}

/** @param {any} value */
const list = (value) => (value?.[Symbol.asyncIterator] && !value[Symbol.iterator] ? settle(value[Symbol.asyncIterator]()) : drain(value));

/** @param {any[]} args */
function range(...args) {
  const [start, stop, step = 1] = (args.length === 1 ? [0, ...args] : args).map(integer);
  if (step === 0 || args.length === 0 || args.length > 3) throw new DataError(step === 0 ? "ValueError" : "TypeError", "`range` takes a start, a stop and a step other than zero");
  return Range.between(start, stop, step);
}

/** @param {any[]} collections */
function zip(...collections) {
  const sources = collections.map((items) => iterable(items)[Symbol.iterator]());
  return (function* () {
    while (sources.length > 0) {
      const row = [];
      for (const source of sources) {
        const { done, value } = source.next();
        if (done) return;
        row.push(value);
      }
      yield row;
    }
  })();
}

/** Whether any item has the given truth value. @param {any} items @param {boolean} wanted */
function holds(items, wanted) {
  for (const item of iterable(items)) if (truth(item) === wanted) return true;
  return false;
}

/** @param {any} value */
function type(value) {
  if (value === null) return "null";
  return typeof value === "object" ? (Object.getPrototypeOf(value)?.constructor?.name ?? "Object") : typeof value;
}

/** @param {any} text @param {any} pattern */
function matches(text, pattern) {
  if (typeof text !== "string") throw new Failure(`\`matches\` takes a text, not ${show(text, 0)}`);
  return text.search(pattern) >= 0;
}

/** @param {any} result */
function spy(result) {
  /** @type {any[][]} */
  const calls = [];
  return Object.assign((/** @type {any[]} */ ...args) => (calls.push(args), result), { calls });
}

/** @param {string} name */
function read(name) {
  if (!exists(name)) throw new Failure(`cannot read ${name}: there is no such file`);
  const data = readFileSync(sandboxPath(name));
  return require("node:buffer").isUtf8(data) ? data.toString() : data;
}

/** @param {string} name @param {any} content */
function write(name, content) {
  mkdirSync(dirname(sandboxPath(name)), { recursive: true });
  writeFileSync(sandboxPath(name), content);
}

/** @param {string} name */
const exists = (name) => lstatSync(sandboxPath(name), { throwIfNoEntry: false }) !== undefined;

/** @type {Record<string, any>} */
const helpers = {
  settle,
  outline: (/** @type {any[]} */ ...args) => require("./outline").outline(args[0], args[1], args[2]),
  import: loadOther,
  regex: RegExp,
  globalThis,
  NaN,
  Infinity,
  sorted: (/** @type {any} */ items, { key = null, reverse = false } = {}) => require("./compare").sort(drain(items), key, truth(reverse)),
  str: (/** @type {any} */ value) => require("./text").str(value),
  enumerate: (/** @type {any} */ items, /** @type {any} */ start = 0) => zip(new Range(integer(start.start ?? start), 1, Infinity), items),
  all: (/** @type {any} */ items) => !holds(items, false),
  any: (/** @type {any} */ items) => holds(items, true),
  repr: (/** @type {any} */ value) => inspect(value, { depth: 20, breakLength: Infinity }),
  ...{ len, list, range, zip, type, matches, spy, read, write, exists },
};

module.exports = { helpers };
