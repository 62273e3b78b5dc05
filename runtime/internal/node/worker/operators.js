// The operators of a plan. They are JavaScript's, but for those that only Python's spelling has, and a deep ==.
"use strict";

const { inspect, isDeepStrictEqual, types } = require("node:util");
const { Failure, show } = require("./errors");

const { isArray } = Array;
const { entries, fromEntries, getPrototypeOf, is, keys } = Object;
const { ownKeys } = Reflect;

/** Whether a literal could state an object. @param {object} value */
const isBare = (value) => [null, Object.prototype, Array.prototype].includes(getPrototypeOf(value));

/** Forgets what no literal can state: a missing prototype, and which class holds bytes. @param {any} value @param {Map<any, any>} copies @returns {any} */
function plain(value, copies) {
  if (types.isUint8Array(value)) return Buffer.from(value);
  if (typeof value !== "object" || value === null || !isBare(value)) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = isArray(value) ? new Array(value.length) : { ...value };
  copies.set(value, copy);
  for (const [key, item] of entries(value)) copy[key] = plain(item, copies);
  return copy;
}

/** Finishes what isDeepStrictEqual began: to that, all objects of a class with private state are equal. @param {any} a @param {any} b @param {Set<any>} met @returns {boolean} */
function hidesNoDifference(a, b, met) {
  if (is(a, b) || met.has(a) || types.isSet(a) || ArrayBuffer.isView(a)) return true;
  met.add(a);
  if (types.isMap(a)) return [...a].every(([key, item]) => !b.has(key) || hidesNoDifference(item, b.get(key), met));
  if (isBare(a) || ownKeys(a).length > 0) return keys(a).every((key) => Object(a[key]) !== a[key] || hidesNoDifference(a[key], b[key], met));
  const [x, y] = [a, b].map((item) => inspect(item, { depth: null, maxArrayLength: null, maxStringLength: null }));
  if (x === y && /(\{\}|unknown> \})$/.test(x)) throw new Failure(`${x} shows no content to compare; compare what its methods give`);
  return x === y;
}

/** @param {any} a @param {any} b */
const equals = (a, b) =>
  (isDeepStrictEqual(a, b) || isDeepStrictEqual(plain(a, new Map()), plain(b, new Map()))) && hidesNoDifference(a, b, new Set());

/** @param {any} a @param {any} b */
function differs(a, b) {
  if (types.isPromise(a) !== types.isPromise(b)) throw new Failure("a promise differs from any value; write `await` before it");
  return !equals(a, b);
}

/** @param {any} item @param {any} whole */
function contains(item, whole) {
  if (typeof whole === "string" ? typeof item === "string" : Buffer.isBuffer(whole)) return whole.includes(item);
  if (types.isMap(whole) || types.isSet(whole)) whole = [...whole.keys()];
  if (isArray(whole) || types.isTypedArray(whole)) return [is, equals].some((same) => [...whole].some((member) => same(member, item)));
  if (Object(whole) !== whole) throw new Failure(`${show(item, 0)} cannot be looked for in ${show(whole, 0)}`);
  return item in whole;
}

/** Refuses the operands that JavaScript would take for 0 or NaN. @param {(a: any, b: any) => any} operator */
const strictly = (operator) => (/** @type {any} */ a, /** @type {any} */ b) => {
  if (a == null || b == null) throw new Failure(`${show(a, 0)} and ${show(b, 0)} cannot be ordered or computed with`);
  return operator(a, b);
};

/** @param {any} a @param {any} b */
function add(a, b) {
  if (isArray(a) && isArray(b)) return [...a, ...b];
  return types.isUint8Array(a) && types.isUint8Array(b) ? Buffer.concat([a, b]) : a + b;
}

/** @param {any} a @param {any} b */
function multiply(a, b) {
  if (isArray(a)) return new Array(b).fill(a).flat();
  if (types.isUint8Array(a)) return Buffer.alloc(a.length * b, a);
  return typeof a === "string" ? a.repeat(b) : a * b;
}

/** @param {any} owner @param {any} start @param {any} end @param {any} step */
function slice(owner, start, end, step) {
  if (step != null || typeof owner?.slice !== "function") throw new Failure(`${show(owner, 0)} cannot be sliced so`);
  return owner.slice(start ?? undefined, end ?? undefined);
}

/** @param {any} owner @param {any} key @param {any} value */
function assign(owner, key, value) {
  owner[key] = value;
}

/** @type {Record<string, (...operands: any[]) => any>} */
const operators = {
  "==": equals,
  "!=": differs,
  is,
  "is not": (a, b) => !is(a, b),
  in: contains,
  "not in": (a, b) => !contains(a, b),
  "+": strictly(add),
  "*": strictly(multiply),
  "//": strictly((a, b) => (typeof b === typeof 0n ? (a - (((a % b) + b) % b)) / b : Math.floor(a / b))),
  "<": strictly((a, b) => a < b),
  "<=": strictly((a, b) => a <= b),
  ">": strictly((a, b) => a > b),
  ">=": strictly((a, b) => a >= b),
  "-": strictly((a, b) => a - b),
  "/": strictly((a, b) => a / b),
  "%": strictly((a, b) => a % b),
  "**": strictly((a, b) => a ** b),
  "&": strictly((a, b) => a & b),
  "|": strictly((a, b) => a | b),
  "^": strictly((a, b) => a ^ b),
  "<<": strictly((a, b) => a << b),
  ">>": strictly((a, b) => a >> b),
  not: (a) => !a,
  "unary -": (a) => -a,
  "unary +": (a) => +a,
  "unary ~": (a) => ~a,
  list: (...items) => items,
  tuple: (...items) => items,
  set: (...items) => new Set(items),
  dict: (...items) => fromEntries(items.flatMap((key, i) => (i % 2 ? [] : [[key, items[i + 1]]]))),
  slice,
  ".=": assign,
  "[]=": assign,
};

module.exports = { equals, operators };
