// Shows a value of steps, and writes it as an expression that builds it, to fill a blank.
"use strict";

const { isDeepStrictEqual, types } = require("node:util");
const { isPlain } = require("./data");
const { show } = require("./errors");
const { fromJSON, numberText, toJSON } = require("./values");

const { stringify } = JSON;

const MAX_JSON = 8 << 20;
const MAX_LITERAL = 1 << 16;

/** Throws for a value that no expression builds. @param {any} value @returns {string} */
function literal(value) {
  const list = (/** @type {Iterable<any>} */ items) => `[${Array.from(items, literal).join(", ")}]`;
  const made = (/** @type {string} */ argument) => `new globalThis.${value.constructor.name}(${argument})`;
  if (typeof value === "string") return stringify(value);
  if (typeof value === "number") return numberText(value);
  if (typeof value === "bigint") return `${value}n`;
  if (Object(value) !== value && typeof value !== "symbol") return String(value);
  if (types.isUint8Array(value)) return `b"${Array.from(value, (byte) => (/[ !#-[\]-~]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : `\\x${byte.toString(16).padStart(2, "0")}`)).join("")}"`;
  if (isPlain(value)) return `{${Reflect.ownKeys(value).map((key) => `${literal(key)}: ${literal(value[key])}`).join(", ")}}`;
  const hasOnlyItems = Object.keys(value).length === (value.length ?? 0);
  if (!hasOnlyItems || Reflect.get(globalThis, value.constructor.name) !== value.constructor) throw new TypeError();
  if (Array.isArray(value)) return list(value);
  if (types.isRegExp(value)) return String(value);
  if (types.isDate(value)) return made(stringify(value.toISOString()));
  if (types.isMap(value) || types.isSet(value) || types.isTypedArray(value)) return made(list(value));
  throw new TypeError();
}

/** Returns a value as data if that loses nothing, along with how it prints. @param {any} value */
function see(value) {
  const shown = show(value, 6, 1000);
  /** @type {Record<string, any>} */
  let seen = { opaque: shown };
  try {
    const { json = "" } = toJSON(value, "tagged");
    const isWhole = json.length <= MAX_JSON && (isDeepStrictEqual(fromJSON(json), value) || require("./compare").equal(fromJSON(json), value, 0));
    if (isWhole) seen = { json, shown, inexact: json.includes('\\u0000":["int"') };
  } catch {
    // The value contains itself.
  }
  try {
    const written = seen.json && !seen.inexact ? "" : literal(value);
    return written && written.length <= MAX_LITERAL ? { ...seen, literal: written } : seen;
  } catch {
    return seen;
  }
}

module.exports = { literal, see };
