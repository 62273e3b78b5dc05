// Turns results into JSON and compares them.
"use strict";

const { types } = require("node:util");
const { Failure, show, summary } = require("./errors");

const { parse, stringify } = JSON;
const { hasOwn, is, keys } = Object;
const { isArray } = Array;
const { isFinite } = Number;
const { abs, max } = Math;
const { from: bufferFrom } = Buffer;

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

/** @param {unknown} value @returns {value is number | bigint} */
const isNumeric = (value) => typeof value === "number" || typeof value === "bigint";

/** @param {number | bigint} expected @param {number | bigint} actual @param {number} tolerance */
function sameNumber(expected, actual, tolerance) {
  if (typeof expected === "number" && !isFinite(expected)) return is(expected, actual);
  if (tolerance === 0) return expected == actual; // Unlike ===, this compares a BigInt with a number.
  return abs(Number(actual) - Number(expected)) <= tolerance * max(1, abs(Number(expected)));
}

/** @param {any} expected @param {any} actual @param {number} tolerance @returns {boolean} */
function same(expected, actual, tolerance) {
  if (isNumeric(expected) && isNumeric(actual)) return sameNumber(expected, actual, tolerance);
  if (typeof expected !== "object" || typeof actual !== "object" || !expected || !actual) return expected === actual;
  if (isArray(expected) !== isArray(actual) || types.isUint8Array(expected) !== types.isUint8Array(actual)) return false;
  const names = keys(expected);
  for (let i = 0; i < names.length; i++) {
    if (!hasOwn(actual, names[i]) || !same(expected[names[i]], actual[names[i]], tolerance)) return false;
  }
  return names.length === keys(actual).length;
}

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

/** @param {any} value @param {string} json @param {number} limit */
const exported = (value, json, limit) => (json.length <= limit ? { json } : { opaque: `<too large to show> ${show(value, 1)}` });

module.exports = { exported, fromJSON, lossOf, same, toJSON };
