// The arithmetic of steps. On data it is Python's, and on other objects JavaScript's.
"use strict";

const { types } = require("node:util");
const { contains, setOf } = require("./compare");
const { drain, integer, isData, isNumber, isPlain, refusePromise } = require("./data");
const { DataError, Failure, show } = require("./errors");

const { isArray } = Array;
const { isSafeInteger } = Number;

const MAX_BITS = 1n << 16n;

/** An intermediate integer result, which may be too large for a number. */
class Exact {
  /** @param {bigint} integer */
  constructor(integer) {
    this.integer = integer;
  }
}

/** @param {number | bigint} constant */
const exact = (constant) => new Exact(BigInt(constant));

/** Ends an expression: an integer is a number if one holds it exactly, and otherwise a BigInt. @param {any} value */
function number(value) {
  if (!(value instanceof Exact)) return value;
  const rounded = Number(value.integer);
  return Number.isFinite(rounded) && BigInt(rounded) === value.integer ? rounded : value.integer;
}

/** @param {any} value @returns {bigint | undefined} */
function integerOf(value) {
  if (value instanceof Exact) return value.integer;
  return typeof value === "bigint" || typeof value === "boolean" || isSafeInteger(value) ? BigInt(value) : undefined;
}

/** @param {any} divisor */
function nonzero(divisor) {
  if (divisor == 0) throw new DataError("ZeroDivisionError", "division by zero");
  return divisor;
}

/** @param {bigint} count */
function shift(count) {
  if (count < 0n) throw new DataError("ValueError", "a shift cannot be negative");
  return count;
}

/** @param {bigint} bits */
function bounded(bits) {
  if (bits > MAX_BITS) throw new Failure("the result is too large");
}

/** A remainder has the sign of the divisor. @param {any} a @param {any} b */
function modulo(a, b) {
  const remainder = a % nonzero(b);
  return remainder != 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
}

/** @typedef {Record<string, (a: any, b: any) => any>} Operators */

/** JavaScript's own. @type {Operators} */
const natives = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "unary -": (a) => -a,
  "unary +": (a) => (typeof a === "bigint" ? a : +a),
  "unary ~": (a) => ~a,
};

/** @type {Operators} */
const onIntegers = {
  ...natives,
  "%": modulo,
  "//": (a, b) => (a - modulo(a, b)) / b,
  "**": (a, b) => (bounded(BigInt((a < 0n ? -a : a).toString(2).length - 1) * b), a ** b),
  "<<": (a, b) => (bounded(a === 0n ? a : b), a << shift(b)),
  ">>": (a, b) => a >> shift(b),
};

/** @type {Operators} */
const onFloats = {
  ...Object.fromEntries(["+", "-", "*", "unary -", "unary +"].map((operator) => [operator, natives[operator]])),
  "/": (a, b) => a / nonzero(b),
  "%": (a, b) => modulo(a, b) || (Number.isNaN(a % b) ? NaN : b < 0 ? -0 : 0),
  "//": (a, b) => Math.round((a - (a % nonzero(b))) / b - Number(modulo(a, b) !== a % b)),
  "**": (a, b) => {
    const power = a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : (b < 0 && b !== -Infinity ? nonzero(a) : a) ** b;
    if (Number.isFinite(power) || !Number.isFinite(a) || !Number.isFinite(b)) return power;
    throw Number.isNaN(power) ? new Failure("JavaScript has no complex numbers") : new DataError("OverflowError", "the result is too large for a float");
  },
};

/** Divides two integers with one rounding, as Python does. @param {bigint} a @param {bigint} b */
function divide(a, b) {
  if (isSafeInteger(Number(a)) && isSafeInteger(Number(b))) return Number(a) / Number(nonzero(b));
  const scale = Math.max(0, 66 - a.toString(2).length + b.toString(2).length);
  const scaled = (a < 0n ? -a : a) << BigInt(scale);
  const divisor = nonzero(b) < 0n ? -b : b;
  const quotient = Number((scaled / divisor) | BigInt(scaled % divisor !== 0n)) / 2 ** scale;
  return a < 0n !== b < 0n ? -quotient : quotient;
}

/** @param {string} operator @param {boolean} isFloat @param {any[]} operands */
function onNumbers(operator, isFloat, operands) {
  const [a, b = 0n] = operands.map(integerOf);
  const areIntegers = !isFloat && operands.every((operand) => integerOf(operand) !== undefined);
  if (areIntegers && operator === "/") return divide(/** @type {bigint} */ (a), b);
  if (!areIntegers || (operator === "**" && b < 0n)) {
    const [x, y] = operands.map((operand) => Number(number(operand)));
    const areWhole = !isFloat && operands.every((operand) => Number.isInteger(Number(number(operand))));
    // A number past 2^53 counts as a float, but bitwise operators need an integer.
    if (!onFloats[operator] && areWhole && onIntegers[operator]) return new Exact(onIntegers[operator](...(/** @type {[bigint, bigint]} */ (operands.map((operand) => BigInt(number(operand)))))));
    return onFloats[operator]?.(x, y);
  }
  const result = onIntegers[operator]?.(a, b);
  if (result === undefined) return undefined;
  if (operands.length === 2 && operands.every((operand) => typeof operand === "boolean") && "&|^".includes(operator)) return result === 1n;
  // A large BigInt beside a number may be only an integer that a number could not hold.
  const isBig = (/** @type {any} */ operand) => typeof operand === "bigint";
  if (operands.every(isBig) || operands.some((operand) => isBig(operand) && isSafeInteger(Number(operand)))) return result;
  return isSafeInteger(Number(result)) ? Number(result) : new Exact(result);
}

/** @param {any} items @param {any} count */
function repeat(items, count) {
  const times = Math.max(0, integer(count));
  if (typeof items === "string") return items.repeat(times);
  if (isArray(items)) return Array.from({ length: times * items.length }, (_, i) => items[i % items.length]);
  return types.isUint8Array(items) ? Buffer.concat(Array(times).fill(items)) : undefined;
}

/** Returns undefined where Python has no such operation. @param {string} operator @param {any} a @param {any} b */
function onCollections(operator, a, b) {
  if (operator === "*" && isNumber(a) !== isNumber(b)) return isNumber(a) ? repeat(b, a) : repeat(a, b);
  if (operator === "+" && typeof a === "string" && typeof b === "string") return a + b;
  if (operator === "+" && isArray(a) && isArray(b)) return [...a, ...b];
  if (operator === "+" && types.isUint8Array(a) && types.isUint8Array(b)) return Buffer.concat([a, b]);
  if (operator === "|" && isPlain(a) && isPlain(b)) return { ...a, ...b };
  if (operator === "%" && typeof a === "string") throw new Failure("this backend cannot format with `%`; write an f-string");
  if (!types.isSet(a) || !types.isSet(b) || !"|&-^".includes(operator)) return undefined;
  const part = (/** @type {any} */ from, /** @type {any} */ other, /** @type {boolean} */ isShared) => [...from].filter((item) => contains(item, other, 0) === isShared);
  return setOf([...(operator === "|" ? a : part(a, b, operator === "&")), ...("|^".includes(operator) ? part(b, a, false) : [])]);
}

/** @param {string} operator @param {boolean} isFloat says that an operand is a float, even if its value is whole @param {any[]} operands */
function operate(operator, isFloat, ...operands) {
  const values = operands.map(number);
  values.forEach(refusePromise);
  const shown = () => `\`${operator.replace("unary ", "")}\` does not work on ${values.map((value) => show(value, 0)).join(" and ")}`;
  if (values.every(isData)) {
    const result = values.every(isNumber) ? onNumbers(operator, isFloat, operands) : onCollections(operator, values[0], values[1]);
    if (result === undefined) throw values.includes(undefined) ? new Failure(shown()) : new DataError("TypeError", shown());
    return result;
  }
  const result = values.includes(null) || values.includes(undefined) ? NaN : natives[operator]?.(values[0], values[1]);
  if (result === undefined || Number.isNaN(result)) throw new Failure(shown());
  return result;
}

/** Implements `+=` and the like, which mutate a list, a dict or a set. @param {string} operator @param {any} old @param {any} operand @param {boolean} isFloat */
function update(operator, old, operand, isFloat) {
  if (isArray(old) && operator === "+") {
    for (const item of drain(operand)) old.push(item);
    return old;
  }
  const result = number(operate(operator, isFloat, old, operand));
  if (isArray(old)) old.length = 0;
  if (isArray(old) || isPlain(old)) return Object.assign(old, result);
  if (!types.isSet(old)) return result;
  old.clear();
  for (const item of result) old.add(item);
  return old;
}

module.exports = { exact, number, operate, update };
