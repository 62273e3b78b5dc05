// Turns results into data.
"use strict";

const { isDeepStrictEqual, types } = require("node:util");
const { Failure, show, summary } = require("./errors");

const { parse, stringify } = JSON;
const { hasOwn } = Object;
const { isFinite } = Number;
const { from: bufferFrom } = Buffer;

const MAX_JSON = 8 << 20;

/** The one key of an object that stands for bytes, a BigInt or a number that JSON lacks. */
const TAG = "\x00";

/** @param {string} _ @param {any} value */
function untag(_, value) {
  if (value === null || typeof value !== "object" || !hasOwn(value, TAG)) return value;
  const [type, text] = value[TAG];
  return type === "bytes" ? bufferFrom(text, "hex") : type === "int" ? BigInt(text) : Number(text);
}

/** @this {any} @param {string} key @param {any} value */
function tag(key, value) {
  if (types.isUint8Array(this[key])) return { [TAG]: ["bytes", bufferFrom(this[key]).toString("hex")] };
  if (typeof value === "bigint") return { [TAG]: ["int", `${value}`] };
  return typeof value === "number" && !isFinite(value) ? { [TAG]: ["float", `${value}`] } : value;
}

/** @param {any} value @param {boolean} rich */
function toJSON(value, rich) {
  try {
    return (rich ? stringify(value, tag) : stringify(value)) ?? "null";
  } catch (error) {
    throw new Failure(`the result cannot be JSON: ${summary(error)}`);
  }
}

/** @param {string} json */
const fromJSON = (json) => (json.includes("\\u0000") ? parse(json, untag) : parse(json));

/** Says what JSON makes of a result that it cannot hold. @param {any} value @param {boolean} rich */
function lossOf(value, rich) {
  if (types.isPromise(value)) return "the result is a promise, which JSON turns into {}; add await: true to compare its value";
  const isUnwritable = typeof value === "number" && !rich && !isFinite(value);
  if (isUnwritable || typeof value === "function" || typeof value === "symbol") {
    return `the result is ${show(value, 0)}, which JSON turns into null`;
  }
  const hasContent = types.isRegExp(value) || ((types.isMap(value) || types.isSet(value)) && value.size > 0);
  return hasContent && !("toJSON" in value) ? `the result is ${show(value, 0)}, which JSON turns into {}` : undefined;
}

/** Returns a value as data or as opaque. @param {any} value @param {string} view */
function viewOf(value, view) {
  const rich = view !== "json";
  const warning = lossOf(value, rich);
  try {
    if (view !== "data" || !warning) {
      const json = toJSON(value, rich);
      return { json, warning };
    }
  } catch (error) {
    if (view !== "data") throw error;
  }
  return { opaque: show(value, 2) };
}

/** @param {{json?: string}} seen @param {any} value */
const bounded = (seen, value) => (seen.json && seen.json.length > MAX_JSON ? { opaque: `<too large to show> ${show(value, 1)}` } : seen);

/** @param {any} value @param {string} view */
const see = (value, view) => bounded(viewOf(value, view), value);

/** Describes what came in place of an exception. @param {any} value */
function seeReturned(value) {
  const warning = types.isPromise(value) ? "the result is a promise; add await: true to see whether it rejects" : undefined;
  return { opaque: show(value, 1), warning };
}

/** Returns nothing if the view of a value is plainly the expected one. @param {any} value @param {any} expected @param {string} view */
function compare(value, expected, view) {
  const seen = viewOf(value, view);
  const equal = seen.json !== undefined && (seen.json === toJSON(expected, view !== "json") || isDeepStrictEqual(fromJSON(seen.json), expected));
  return equal && !seen.warning ? undefined : { equal, values: [bounded(seen, value), {}] };
}

module.exports = { compare, fromJSON, see, seeReturned };
