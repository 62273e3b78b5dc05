// The comparisons of steps. On data they are Python's, and == also looks inside other objects.
// A comparison that cannot be decided throws a Failure, so that no `not` can turn it into a pass.
"use strict";

const { inspect, isDeepStrictEqual, types } = require("node:util");
const { Range, asKey, isData, isIterator, isNumber, isPlain, refusePromise } = require("./data");
const { DataError, Failure, show } = require("./errors");

const { isArray } = Array;
const { getOwnPropertyDescriptor, getOwnPropertyDescriptors, getPrototypeOf, hasOwn, is } = Object;
const { ownKeys } = Reflect;

const isObject = (/** @type {any} */ value) => Object(value) === value;
const isSmallBigInt = (/** @type {any} */ value) => typeof value === "bigint" && Number.isSafeInteger(Number(value));
const visibleKeys = (/** @type {any} */ value) => ownKeys(value).filter((key) => getOwnPropertyDescriptor(value, key)?.enumerable);
const bytesOf = (/** @type {any} */ value) => (ArrayBuffer.isView(value) ? Buffer.from(value.buffer, value.byteOffset, value.byteLength) : Buffer.from(value));
const printed = (/** @type {any} */ value) => inspect(value, { depth: null, maxArrayLength: null, maxStringLength: null });

/** @param {any} a @param {any} b @param {number} tolerance */
function isClose(a, b, tolerance) {
  // A BigInt small enough for a number was written as a BigInt on purpose.
  if (typeof a !== typeof b && (isSmallBigInt(a) || isSmallBigInt(b))) return false;
  if (a == b || is(a, b)) return true;
  const [x, y] = [Number(a), Number(b)];
  return typeof a !== "boolean" && typeof b !== "boolean" && tolerance > 0 && Number.isFinite(y) && Math.abs(x - y) <= tolerance * Math.max(1, Math.abs(y));
}

/** Returns the prototypes of an instance, except Object's. @param {any} value */
function classesOf(value) {
  const all = [];
  for (let at = getPrototypeOf(value); at && getPrototypeOf(at); at = getPrototypeOf(at)) all.push(at);
  return all;
}

/** One use of ==. An undecidable part counts as equal for now and is remembered, since a difference elsewhere would still decide. */
class Equality {
  /** @type {string | undefined} */
  doubt;
  /** @type {Map<any, Set<any>> | undefined} */
  met;

  /** @param {number} tolerance */
  constructor(tolerance) {
    this.tolerance = tolerance;
  }

  /** @param {string} why */
  untold(why) {
    this.doubt ??= why;
    return true;
  }

  /** @param {any} a @param {any} b @returns {boolean} */
  equal(a, b) {
    if (a === b) return true;
    if (isNumber(a) && isNumber(b)) return isClose(a, b, this.tolerance);
    if (types.isPromise(a) || types.isPromise(b)) return this.untold("nothing can be told of a promise; write `await` before it");
    if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
    if (isIterator(a) || isIterator(b)) return this.untold("an iterator differs from any list; write `list(…)` around it");
    if (types.isUint8Array(a) && types.isUint8Array(b)) return bytesOf(a).equals(bytesOf(b));
    if (getPrototypeOf(a) !== getPrototypeOf(b) && !(isPlain(a) && isPlain(b))) return false;
    const partners = (this.met ??= new Map()).get(a) ?? new Set();
    if (partners.has(b)) return true;
    this.met.set(a, partners.add(b));
    const isSame = this.contents(a, b) ?? (this.properties(a, b) && (isPlain(a) || isArray(a) || this.hidden(a, b)));
    if (!isSame) partners.delete(b);
    return isSame;
  }

  /** Compares the built-in classes, and returns undefined for others. @param {any} a @param {any} b */
  contents(a, b) {
    if (isArray(a)) return a.length === b.length && undefined;
    if (a instanceof Range) return a.length === b.length && (a.length === 0 || (a.start === b.start && (a.length === 1 || a.step === b.step)));
    if (types.isTypedArray(a)) return this.equal([...a], [...b]);
    if (types.isAnyArrayBuffer(a) || types.isDataView(a)) return bytesOf(a).equals(bytesOf(b));
    if (types.isSet(a) || types.isMap(a)) return a.size === b.size && this.members(a, b) && this.properties(a, b);
    if (types.isNativeError(a)) return ["name", "message", "cause", "errors"].every((key) => this.equal(Reflect.get(a, key), b[key])) && this.properties(a, b);
    return types.isDate(a) || types.isRegExp(a) || types.isBoxedPrimitive(a) || types.isKeyObject(a) ? isDeepStrictEqual(a, b) : undefined;
  }

  /** @param {any} a @param {any} b */
  members(a, b) {
    const left = new Set(b.keys());
    const isPair = (/** @type {any} */ key, /** @type {any} */ other) => types.isSet(a) || this.equal(a.get(key), b.get(other));
    return [...a.keys()].every((key) => {
      const others = left.has(key) ? [key] : [...left].filter((other) => equal(key, other, 0));
      const at = others.findIndex((other) => isPair(key, other));
      return at >= 0 && left.delete(others[at]);
    });
  }

  /** @param {any} a @param {any} b */
  properties(a, b) {
    const keys = visibleKeys(a);
    const isSame = (/** @type {any} */ key) => {
      if (typeof a[key] !== "function" || typeof b[key] !== "function" || a[key] === b[key] || isArray(a)) return this.equal(a[key], b[key]);
      return this.untold(`the two have different functions under ${String(key)}, which may hide anything; compare what their methods give`);
    };
    return keys.length === visibleKeys(b).length && keys.every((key) => hasOwn(b, key) && isSame(key));
  }

  /** Looks for the state of two instances that their visible properties do not show. @param {any} a @param {any} b */
  hidden(a, b) {
    const classes = classesOf(a);
    const differs = (/** @type {any} */ key) => {
      try {
        return !isObject(a[key]) && !isObject(b[key]) && !this.equal(a[key], b[key]);
      } catch {
        return false; // A getter that throws shows nothing.
      }
    };
    const getters = classes.flatMap((at) => Object.entries(getOwnPropertyDescriptors(at)).flatMap(([key, { get }]) => (get ? [key] : [])));
    if (getters.some(differs)) return false;
    const hasPrivate = classes.some((at) => typeof at.constructor === "function" && /\.#[\w$]/.test(Function.prototype.toString.call(at.constructor)));
    if (!hasPrivate && visibleKeys(a).length > 0 && !ownKeys(a).some(differs)) return true;
    if (typeof a.toJSON === "function" && !this.equal(a.toJSON(), b.toJSON())) return false;
    if (inspect.custom in a && printed(a) !== printed(b)) return false;
    const isShown = inspect.custom in a && !/(\{\}|unknown> \})$/.test(printed(a));
    return isShown || this.untold(`${show(a, 0)} hides its state, so it cannot be compared; compare what its methods give`);
  }
}

/** @param {any} a @param {any} b @param {number} tolerance */
function equal(a, b, tolerance) {
  if (a === b) return true;
  const equality = new Equality(tolerance);
  if (!equality.equal(a, b)) return false;
  if (equality.doubt) throw new Failure(equality.doubt);
  return true;
}

/** Refuses a difference that shows only that a function was not called. @param {any} a @param {any} b */
function refuseUncalled(a, b) {
  if (typeof a === "function" && b != null && isData(b)) throw new Failure(`${show(a, 0)} differs from any data; call it`);
}

/** @param {any} item @param {any} whole @param {number} tolerance @returns {boolean} */
function contains(item, whole, tolerance) {
  if (typeof whole === "string" ? typeof item === "string" : Buffer.isBuffer(whole) && (typeof item === "string" || types.isUint8Array(item))) {
    return whole.includes(item);
  }
  if (!isObject(whole) || (types.isUint8Array(whole) && !isNumber(item))) throw new DataError("TypeError", `${show(item, 0)} cannot be looked for in ${show(whole, 0)}`);
  if (types.isMap(whole)) return whole.has(item) || contains(item, whole.keys(), 0);
  if (isPlain(whole) && !whole[Symbol.iterator]) return hasOwn(whole, asKey(item));
  if (typeof whole.has === "function" && (whole.has(item) || !types.isSet(whole))) return Boolean(whole.has(item));
  if (whole[Symbol.asyncIterator]) throw new Failure("the items of an async iterator have not come yet; write `await list(…)` around it");
  if (!whole[Symbol.iterator]) return hasOwn(whole, asKey(item)) || classesOf(whole).some((at) => hasOwn(at, item) && item !== "constructor");
  if (isArray(whole) && whole.includes(item)) return true;
  // A loop over an iterator would close it as it left.
  const items = whole[Symbol.iterator]();
  for (let next = items.next(); !next.done; next = items.next()) if (equal(item, next.value, tolerance)) return true;
  return false;
}

/** Makes a Set whose members are distinct by Python's rules. @param {any[]} items */
function setOf(items) {
  const made = new Set();
  const mayRepeat = items.some((item) => isObject(item) || typeof item === "boolean");
  for (const item of items) if (!mayRepeat || !contains(item, [...made], 0)) made.add(item);
  return made;
}

/** Returns a number whose sign orders two values, or NaN where neither comes first. @param {any} a @param {any} b @param {number} tolerance @returns {number} */
function order(a, b, tolerance) {
  if (isNumber(a) && isNumber(b)) return a == b || (tolerance > 0 && isClose(a, b, tolerance)) ? 0 : a < b ? -1 : a > b ? 1 : NaN;
  if (types.isUint8Array(a) && types.isUint8Array(b)) return Buffer.compare(a, b);
  if (typeof a === "string" && typeof b === "string") {
    // JavaScript orders by UTF-16 units, in which some characters come after later ones.
    const points = (/** @type {string} */ text) => Array.from(text, (character) => character.codePointAt(0));
    return /[\ud800-\uffff]/.test(a + b) ? order(points(a), points(b), 0) : a < b ? -1 : Number(a > b);
  }
  if (isArray(a) && isArray(b)) {
    const at = a.findIndex((item, i) => i >= b.length || !equal(item, b[i], tolerance));
    return at < 0 || at === b.length ? a.length - b.length : order(a[at], b[at], tolerance);
  }
  if (types.isSet(a) && types.isSet(b)) {
    const [small, large] = a.size < b.size ? [a, b] : [b, a];
    return [...small].every((item) => contains(item, large, 0)) ? a.size - b.size : NaN;
  }
  if (isData(a) && isData(b)) throw new DataError("TypeError", `${show(a, 0)} and ${show(b, 0)} cannot be ordered`);
  const [x, y] = [a, b].map((side) => (isObject(side) ? (side[Symbol.toPrimitive]?.("number") ?? side.valueOf?.()) : side));
  if (isObject(x) || isObject(y)) throw new Failure(`${show(a, 0)} and ${show(b, 0)} cannot be ordered; compare what their methods give`);
  return order(x, y, tolerance);
}

/** @param {string} operator @param {any} a @param {any} b @param {number} tolerance */
function relate(operator, a, b, tolerance) {
  const isIdentity = operator === "is" || operator === "is not";
  if (!isIdentity || !types.isPromise(a) || !types.isPromise(b)) [a, b].forEach(refusePromise);
  if (isIdentity) return (a === b || is(a, b)) === (operator === "is");
  if (operator === "in" || operator === "not in") return contains(a, b, tolerance) === (operator === "in");
  if (operator === "==" || operator === "!=") {
    refuseUncalled(a, b);
    refuseUncalled(b, a);
    return equal(a, b, tolerance) === (operator === "==");
  }
  const sign = order(a, b, operator.includes("=") ? tolerance : 0);
  return !Number.isNaN(sign) && operator.includes("<=>"[Math.sign(sign) + 1]);
}

/** Sorts a list in place, by Python's `key` and `reverse`. @param {any[]} items @param {any} key @param {any} isReversed */
function sort(items, key, isReversed) {
  const keyed = items.map((item) => [key ? key(item) : item, item]);
  keyed.sort((a, b) => order(a[0], b[0], 0) * (isReversed ? -1 : 1) || 0).forEach((pair, i) => (items[i] = pair[1]));
  return items;
}

module.exports = { contains, equal, relate, setOf, sort };
