// Python's methods of data, so that steps which were written for Python run on a port. JavaScript's own stay as they are.
"use strict";

const { types } = require("node:util");
const { operations } = require("./access");
const { contains, equal, sort } = require("./compare");
const { Slice, drain, entries, integer, isPlain, truth } = require("./data");
const { DataError, Failure, show } = require("./errors");

const { isArray } = Array;
const { deleteItem, item, setItem } = operations;

/**
 * A method's parameters have `?` after one that may be left out, and `=` after one that a keyword may give too.
 * @typedef {Record<string, [params: string, apply: (owner: any, ...args: any[]) => any]>} Methods
 */

/** @param {any[]} items @param {any} wanted */
function indexIn(items, wanted) {
  const at = items.findIndex((other) => equal(other, wanted, 0));
  if (at < 0) throw new DataError("ValueError", `${show(wanted, 0)} is not in the list`);
  return at;
}

/** @param {any} owner @param {any} key */
function take(owner, key) {
  const taken = item(owner, key, 0);
  deleteItem(owner, key);
  return taken;
}

/** @type {Methods} */
const lists = {
  append: ["item", (items, added) => void items.push(added)],
  extend: ["items", (items, added) => drain(added).forEach((one) => items.push(one))],
  insert: ["index item", (items, at, added) => setItem(items, new Slice([integer(at), at]), [added])],
  pop: ["index?", (items, at = -1) => take(items, at)],
  remove: ["item", (items, wanted) => void items.splice(indexIn(items, wanted), 1)],
  index: ["item", indexIn],
  count: ["item", (items, wanted) => items.filter((/** @type {any} */ other) => equal(other, wanted, 0)).length],
  clear: ["", (items) => void items.splice(0)],
  copy: ["", (items) => [...items]],
  sort: ["key= reverse=", (items, key, reverse) => sort(items, key, truth(reverse))],
};

/** @type {Methods} */
const dicts = {
  keys: ["", (dict) => entries(dict).map(([key]) => key)],
  values: ["", (dict) => entries(dict).map(([, value]) => value)],
  items: ["", entries],
  get: ["key default?", (dict, key, fallback) => (contains(key, dict, 0) ? item(dict, key, 0) : fallback)],
  pop: ["key default?", (dict, key, fallback) => (fallback === undefined || contains(key, dict, 0) ? take(dict, key) : fallback)],
  setdefault: ["key default?", (dict, key, fallback = null) => (contains(key, dict, 0) || setItem(dict, key, fallback), item(dict, key, 0))],
  update: ["other", (dict, other) => (isArray(other) ? other : entries(other)).forEach(([key, value]) => setItem(dict, key, value))],
  clear: ["", (dict) => entries(dict).forEach(([key]) => deleteItem(dict, key))],
  copy: ["", (dict) => (types.isMap(dict) ? new Map(dict) : { ...dict })],
};

/** @type {Methods} */
const sets = {
  copy: ["", (set) => new Set(set)],
  discard: ["item", (set, wanted) => [...set].forEach((member) => equal(member, wanted, 0) && set.delete(member))],
  remove: [
    "item",
    (set, wanted) => {
      if (!contains(wanted, set, 0)) throw new DataError("KeyError", `${show(wanted, 0)} is not in the set`);
      sets.discard[1](set, wanted);
    },
  ],
};

/** @param {any} owner @returns {Methods | undefined} */
function methodsOf(owner) {
  if (typeof owner === "string" || types.isUint8Array(owner)) return require("./text").methodsOf(owner);
  return isArray(owner) ? lists : types.isSet(owner) ? sets : isPlain(owner) || types.isMap(owner) ? dicts : undefined;
}

/** Whether a call of a method that both languages have can only mean JavaScript's. @param {any} owner @param {string} name @param {any[]} args */
function isJavaScripts(owner, name, args) {
  if (types.isUint8Array(owner)) return !args.some((arg) => typeof arg === "object");
  if (typeof owner !== "string") return !isArray(owner) || (name === "sort" ? args.length > 0 : args.length + owner.length === 0);
  return args.some((arg) => Object(arg) === arg) || (name === "split" && args[0] === "");
}

/**
 * Returns what makes a call in Python's way, or undefined if it is JavaScript's.
 * @param {import("./names").Reference} reference @param {any[]} args @param {[string, any][]} keywords
 */
function pythonMethod({ owner, path, value }, args, keywords = []) {
  const name = path[path.length - 1];
  const methods = methodsOf(owner);
  if (!methods || !Object.hasOwn(methods, name) || (value !== undefined && isJavaScripts(owner, name, args))) return undefined;
  const params = methods[name][0].split(" ").filter(Boolean);
  const left = params.slice(args.length);
  if (args.length > params.length || left.some((param) => !/[?=]$/.test(param)) || keywords.some(([keyword]) => !left.includes(`${keyword}=`))) {
    throw new Failure(`on this backend, \`${name}\` takes only (${params.join(", ").replaceAll("?", "").replaceAll("=", "=…")})`);
  }
  const named = left.map((param) => keywords.find(([keyword]) => `${keyword}=` === param)?.[1]);
  return () => methods[name][1](owner, ...args, ...named) ?? null;
}

module.exports = { pythonMethod };
