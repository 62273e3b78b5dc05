// The functions that a plan can name.
"use strict";

const { inspect, types } = require("node:util");
const { Failure, show } = require("./errors");
const { loadOther, sandboxPath } = require("./modules");
const { drain, order, settle } = require("./values");

const { lstatSync, mkdirSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");

/** @param {any} value */
function len(value) {
  if (types.isMap(value) || types.isSet(value)) return value.size;
  if (typeof value !== "function" && typeof value?.length === "number") return value.length;
  if (type(value) !== "Object") throw new Failure(`${show(value, 0)} has no length`);
  return Object.keys(value).length;
}

/** @param {any} value */
function list(value) {
  if (value?.[Symbol.iterator]) return drain(value);
  if (value?.[Symbol.asyncIterator]) return settle(value[Symbol.asyncIterator]());
  if (type(value) !== "Object") throw new Failure(`${show(value, 0)} has no items`);
  return Object.keys(value);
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
  symbols: (/** @type {any} */ owner) => require("./symbols").publicNames(owner),
  record: (/** @type {any[]} */ ...args) => require("./record").record(args[0], args[1], args[2]),
  outline: (/** @type {any[]} */ ...args) => require("./outline").outline(args[0], args[1], args[2]),
  import: loadOther,
  regex: RegExp,
  globalThis,
  NaN,
  Infinity,
  sorted: (/** @type {any} */ items) => /** @type {any[]} */ (list(items)).sort(order),
  str: String,
  repr: (/** @type {any} */ value) => inspect(value, { depth: 20, breakLength: Infinity }),
  ...{ len, list, type, matches, spy, read, write, exists },
};

module.exports = { helpers };
