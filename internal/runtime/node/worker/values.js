// Turns results into data.
"use strict";

const { isDeepStrictEqual, types } = require("node:util");
const { Failure, show, summary } = require("./errors");

const { parse, stringify } = JSON;
const { fromEntries, getOwnPropertyDescriptor, getOwnPropertySymbols, getPrototypeOf, hasOwn, is, keys } = Object;
const { isArray } = Array;
const { isFinite } = Number;
const { from: bufferFrom } = Buffer;

/** @typedef {{json?: string, opaque?: string, warning?: string}} Seen */

const MAX_JSON = 8 << 20;
const MAX_ITEMS = 1_000_000;

/** The only key of an object that encodes bytes, a BigInt or a number that JSON lacks. */
const TAG = "\x00";

/** @param {string} _ @param {any} value */
function untag(_, value) {
  if (value === null || typeof value !== "object" || !hasOwn(value, TAG)) return value;
  const [type, text] = value[TAG];
  return type === "bytes" ? bufferFrom(text, "hex") : type === "int" ? BigInt(text) : Number(text);
}

/** @param {string} json */
const fromJSON = (json) => (json.includes("\\u0000") ? parse(json, untag) : parse(json));

/** Encodes bytes, a BigInt or a number that JSON lacks. @param {any} original @param {any} value */
function tagged(original, value) {
  if (types.isUint8Array(original)) return { [TAG]: ["bytes", bufferFrom(original).toString("hex")] };
  if (typeof value === "bigint") return { [TAG]: ["int", `${value}`] };
  const isTagged = typeof value === "number" && !(Math.abs(value) <= 2 ** 53);
  return isTagged ? { [TAG]: ["float", numberText(value)] } : value;
}

/** Past 2 ** 53, JavaScript pads a number's shortest digits with zeros, which reads as another integer. @param {number} value */
const numberText = (value) => (Math.abs(value) > 2 ** 53 ? value.toExponential() : `${value}`);

/** Puts numbers first, then text, then the rest. @param {any} a @param {any} b */
function order(a, b) {
  const rank = (/** @type {any} */ item) => (typeof item === "number" || typeof item === "bigint" ? 0 : typeof item === "string" ? 1 : 2);
  const [x, y] = [a, b].map((item) => (rank(item) === 2 ? show(item, 4) : item));
  return rank(a) - rank(b) || (x < y ? -1 : Number(x > y));
}

/** Converts sets, maps, iterators and -0 to the form that they have in every language. @param {any} value */
function asData(value) {
  if (is(value, -0)) return { [TAG]: ["float", "-0.0"] };
  if (types.isSet(value)) return [...value].sort(order);
  if (types.isTypedArray(value)) return [...value];
  if (types.isMap(value) && [...value.keys()].every((key) => Object(key) !== key)) {
    const entries = fromEntries([...value].map(([key, item]) => [String(key), item]));
    if (keys(entries).length === value.size) return entries;
  }
  return isIterator(value) ? drain(value) : value;
}

/** Finds a symbol key, or a named property of an array. No other language has these, so an `outcome` ignores them unless there is nothing else. @param {any} value @param {string} view */
function droppedKey(value, view) {
  if (view === "data" && (isArray(value) ? value : keys(value)).length > 0) return undefined;
  const name = isArray(value) ? keys(value).at(-1) : undefined;
  return name && !/^\d+$/.test(name) ? name : getOwnPropertySymbols(value).find((key) => getOwnPropertyDescriptor(value, key)?.enumerable);
}

/** Describes what JSON turns one part of a result into, if JSON cannot hold it. @param {any} value @param {string} view */
function lossOf(value, view) {
  if (types.isPromise(value)) return "a promise, which JSON turns into {}; add await: true to compare its value";
  const advice = "; compare it in `steps`, or read a part of it";
  if (typeof value === "function" || typeof value === "symbol" || (typeof value === "number" && !isFinite(value))) {
    return `${show(value, 0)}, which JSON turns into null${advice}`;
  }
  if (value === null || typeof value !== "object") return undefined;
  const isPlain = isArray(value) || getPrototypeOf(value) === null || getPrototypeOf(getPrototypeOf(value)) === null;
  const dropped = isPlain ? droppedKey(value, view) : undefined;
  if (dropped !== undefined) return `something with the key ${show(dropped, 0)}, which JSON does not keep${advice}`;
  const hidesContent = types.isNativeError(value) || types.isMap(value) || types.isSet(value) || (!isPlain && keys(value).length === 0);
  return hidesContent ? `${show(value, 0).split("\n")[0]}, which JSON turns into ${keys(value).length ? "less" : "{}"}${advice}` : undefined;
}

/** Returns the JSON of a value, and the first part of it that is lost. @param {any} whole @param {string} view */
function toJSON(whole, view) {
  if (typeof whole === "string" || typeof whole === "boolean") return { json: stringify(whole) };
  /** @type {string | undefined} */
  let warning;
  let isWhole = true;
  /** @this {any} @param {string} key @param {any} value */
  function replace(key, value) {
    if (view !== "json") value = tagged(this[key], value);
    if (view === "data") value = asData(value);
    const isBadDate = value === null && types.isDate(this[key]);
    let loss = warning ? undefined : isBadDate ? "an invalid date, which JSON turns into null; compare it in `steps`" : lossOf(value, view);
    // No other language has it, so an `outcome` does not tell it from null or from a missing key.
    if (value === undefined && !warning && !isWhole && view !== "data") loss = "undefined, which JSON does not keep; compare it in `steps`";
    if (loss) warning = isWhole ? `the result is ${loss}` : `the result holds, under ${stringify(key)}, ${loss}`;
    isWhole = false;
    return value;
  }
  try {
    return { json: stringify(whole, replace) ?? "null", warning };
  } catch (error) {
    throw new Failure(`the result cannot be JSON: ${summary(error)}`);
  }
}

/** Returns a value as data or as opaque. @param {any} value @param {string} view @returns {Seen} */
function viewOf(value, view) {
  if (view !== "data") return toJSON(value, view);
  try {
    const seen = toJSON(value, view);
    if (!seen.warning) return seen;
  } catch {
    // The function has returned all the same.
  }
  return { opaque: show(value, 2) };
}

/** @param {any} value */
const isIterator = (value) => typeof value?.next === "function" && typeof value[Symbol.iterator] === "function";

/** @param {Iterable<any>} iterable */
function drain(iterable) {
  const items = [];
  for (const item of iterable) if (items.push(item) > MAX_ITEMS) throw new Failure(`the iterator has more than ${MAX_ITEMS} items`);
  return items;
}

/** Finishes the work that a call left: it drains a generator. @param {any} result */
async function settle(result) {
  if (typeof result?.next !== "function" || !result[Symbol.asyncIterator]) return isIterator(result) ? drain(result) : result;
  const items = [];
  for await (const item of result) if (items.push(item) > MAX_ITEMS) throw new Failure(`the iterator has more than ${MAX_ITEMS} items`);
  return items;
}

/** @param {Seen} seen @param {any} value */
const bounded = (seen, value) => (seen.json && seen.json.length > MAX_JSON ? { opaque: `<too large to show> ${show(value, 1)}` } : seen);

/** @param {any} value @param {string} view */
const see = (value, view) => bounded(viewOf(value, view), value);

/** Describes the value that was returned when an exception was expected. @param {any} value @param {string} view */
function seeReturned(value, view) {
  const advice = view === "steps" ? "write `await` before it" : "add await: true";
  const warning = types.isPromise(value) ? `the result is a promise; ${advice} to see whether it rejects` : undefined;
  return { opaque: show(value, 1), warning };
}

/**
 * Returns nothing if the view of a value is plainly the expected one.
 * @param {any} value @param {any} expected @param {string} view @param {string} [absent] a property that was read, and is not there
 */
function compare(value, expected, view, absent) {
  const seen = viewOf(value, view);
  if (absent && value === undefined) seen.warning = `there is no property ${absent}; to say so, assert in \`steps\` that it is \`not in\` its owner`;
  const { json } = seen;
  const equal = json !== undefined && (json === toJSON(expected, view).json || isDeepStrictEqual(fromJSON(json), expected));
  return equal && !seen.warning ? undefined : { equal, values: [bounded(seen, value), {}] };
}

module.exports = { compare, drain, fromJSON, numberText, see, seeReturned, settle, toJSON };
