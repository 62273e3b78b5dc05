// Writes JavaScript values as expressions of steps.
"use strict";

const { types } = require("node:util");

const MAX_TEXT = 4000;
const MAX_DEPTH = 12;
// The name of an object whose making was thinned out. Its calls go with it, and are not counted as skipped.
const THINNED = "_";

/** Says why steps cannot write a value. The reason completes "calls with". */
class Unstatable {
  /** @param {string} reason */
  constructor(reason) {
    this.reason = reason;
  }
}

/** @param {any} value */
function isPlain(value) {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || (Object.getPrototypeOf(prototype) === null && prototype.constructor?.name === "Object");
}

/** @param {number} value */
function number(value) {
  if (Object.is(value, -0)) return "-0.0";
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? value.toExponential() : String(value);
}

/** Writes the values of one call. */
class Writer {
  /** @param {(value: any) => string | undefined} nameOf @param {(value: any) => boolean} isLibrarys */
  constructor(nameOf, isLibrarys) {
    this.nameOf = nameOf;
    this.isLibrarys = isLibrarys;
    this.room = MAX_TEXT;
  }

  /** @param {Iterable<any>} items @returns {string} */
  list(items, depth = 0) {
    const parts = [];
    for (const item of items) parts.push(this.value(item, depth));
    return parts.join(", ");
  }

  /** @param {any} value @returns {string} */
  value(value, depth = 0) {
    this.spend(depth > MAX_DEPTH ? MAX_TEXT : 4 + (typeof value === "string" ? value.length : 0));
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "number") return number(value);
    if (typeof value === "bigint") return `${value}n`;
    if (value == null || typeof value === "boolean") return String(value);
    const name = this.nameOf(value);
    if (name === THINNED) throw new Unstatable("");
    if (name) return name;
    if (typeof value === "symbol") throw new Unstatable("a symbol");
    if (typeof value === "function") return this.function(value);
    if (this.isLibrarys(value)) throw new Unstatable("an object that no recorded call made");
    return this.object(value, depth + 1);
  }

  /** @param {any} value */
  function(value) {
    if (["String", "Number", "Boolean", "Array", "Object", "Date"].some((name) => Reflect.get(globalThis, name) === value)) {
      return `globalThis.${value.name}`;
    }
    throw new Unstatable("mock" in value || "isSinonProxy" in value ? "a mock" : "a function");
  }

  /** @param {any} value @param {number} depth */
  object(value, depth) {
    if (types.isProxy(value)) throw new Unstatable("an object that is not the library's");
    if (Array.isArray(value)) return `[${this.list(value, depth)}]`;
    if (types.isRegExp(value)) return this.spend(value.source.length) ?? `/${value.source}/${value.flags}`;
    if (Buffer.isBuffer(value)) return this.bytes(value);
    if (types.isUint8Array(value)) return `new globalThis.Uint8Array(${this.bytes(value)})`;
    if (types.isDate(value)) return `new globalThis.Date(${Number.isNaN(+value) ? "NaN" : JSON.stringify(value.toISOString())})`;
    if (isPlain(value)) {
      const fields = Object.keys(value).map((key) => {
        const field = Object.getOwnPropertyDescriptor(value, key);
        if (field?.get) throw new Unstatable("a function");
        return `${this.value(key)}: ${this.value(field?.value, depth)}`;
      });
      return `{${fields.join(", ")}}`;
    }
    const kind = Object.getPrototypeOf(value).constructor;
    const made = (/** @type {string} */ argument) => `new globalThis.${kind.name}(${argument})`;
    if (Reflect.get(globalThis, kind?.name) === kind) {
      if (types.isMap(value) || types.isSet(value) || types.isTypedArray(value)) return made(`[${this.list(value, depth)}]`);
      if (types.isNativeError(value)) return made(this.value(value.message));
      if (/^URL(SearchParams)?$/.test(kind.name)) return made(this.value(String(value)));
    }
    throw new Unstatable(typeof value.next === "function" ? "an iterator" : "an object that is not the library's");
  }

  /** @param {Uint8Array} data */
  bytes(data) {
    this.spend(data.length);
    return `b"${Array.from(data, (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}"`;
  }

  /** @param {number} size @returns {undefined} */
  spend(size) {
    this.room -= size;
    if (this.room < 0) throw new Unstatable("a very large or circular argument");
  }
}

module.exports = { THINNED, Unstatable, Writer, isPlain };
