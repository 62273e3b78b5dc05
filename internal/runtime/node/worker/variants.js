// Changes one part of an answer, in a copy; see internal/lang/wrong.
"use strict";

const { types } = require("node:util");

const MOST_PARTS = 12;
const MOST_KEYS = 6;
const MAX_DEPTH = 3;

/** The original of each stand-in. Calls receive the original, so that they never act on a changed property. @type {WeakMap<object, any>} */
const originals = new WeakMap();

const isPlain = (/** @type {any} */ value) => [null, Object.prototype].includes(Object.getPrototypeOf(value));

/** Changes the first and the last character that is not white space, since checks often trim that. @param {string} text @returns {[string, string][]} */
function textChanges(text) {
  const [start, end] = [text.length - text.trimStart().length, text.trimEnd().length];
  const at = (/** @type {number} */ i) => text.slice(0, i) + (text[i] === "1" ? "2" : "1") + text.slice(i + 1);
  return end === 0 ? [[":end", at(text.length)]] : [[":start", at(start)], [":end", at(end - 1)]];
}

/** @param {any} owner @param {string} key @param {any} item */
function replaced(owner, key, item) {
  if (isPlain(owner)) return Object.setPrototypeOf({ ...owner, [key]: item }, Object.getPrototypeOf(owner));
  // A copy would lack the private fields.
  const standIn = new Proxy(Object.create(Object.getPrototypeOf(owner)), {
    get: (_, name) => (name === key ? item : typeof owner[name] === "function" && name !== "constructor" ? owner[name].bind(owner) : owner[name]),
    has: (_, name) => name in owner,
    ownKeys: () => Reflect.ownKeys(owner),
    getOwnPropertyDescriptor: (_, name) => ({ ...Reflect.getOwnPropertyDescriptor(owner, name), configurable: true }),
  });
  originals.set(standIn, owner);
  return standIn;
}

/** @param {Iterable<any>} items */
function* withFirstChanged(items) {
  let isFirst = true;
  for (const item of items) {
    yield isFirst ? (changes(item, 1, false).next().value?.[1] ?? 0) : item;
    isFirst = false;
  }
  if (isFirst) yield 0;
}

/** @param {any} value @param {number} depth @param {boolean} isNew @returns {Generator<[string, any], undefined>} */
function* changes(value, depth, isNew) {
  /** @param {string} step @param {any} item @param {(changed: any) => any} rebuild @returns {Generator<[string, any]>} */
  function* inside(step, item, rebuild) {
    if (depth < MAX_DEPTH) for (const [part, changed] of changes(item, depth + 1, false)) yield [step + part, rebuild(changed)];
  }
  if (typeof value === "boolean") yield ["", !value];
  else if (typeof value === "bigint") yield ["", value + 1n];
  else if (Number.isSafeInteger(value)) yield ["", value + 1];
  else if (typeof value === "number") yield ["", Number.isFinite(value) ? value + Math.max(1, Math.abs(value)) / 8 : 0];
  else if (typeof value === "string") yield* textChanges(value);
  else if (value === null || typeof value !== "object") return;
  else if (types.isDate(value)) yield ["", new Date(value.getTime() + 366 * 86400e3 + 3661e3)];
  else if (Buffer.isBuffer(value)) for (const [part, text] of textChanges(value.toString("latin1"))) yield [part, Buffer.from(text, "latin1")];
  else if (types.isSet(value) || types.isMap(value)) yield [":length", new /** @type {any} */ (value).constructor(value.size ? [...value].slice(1) : [[0, 0]])];
  else if (types.isGeneratorObject(value) && Symbol.iterator in value) yield ["[0]", withFirstChanged(value)];
  else if (Array.isArray(value) || types.isTypedArray(value)) {
    const items = /** @type {any} */ (value);
    const at = (/** @type {number} */ i) => (/** @type {any} */ changed) => Object.assign(items.slice(), Array.isArray(items) ? items : {}, { [i]: changed });
    yield [":length", items.length > 0 ? items.slice(0, -1) : [0]];
    if (items.length > 0) yield* inside("[0]", items[0], at(0));
    if (items.length > 1) yield* inside("[-1]", items.at(-1), at(items.length - 1));
  } else if (isPlain(value) || !isNew) {
    const keys = Object.keys(value).filter((key) => isPlain(value) || !key.startsWith("_"));
    for (const key of keys.slice(0, MOST_KEYS)) yield* inside(`.${key.slice(0, 40)}`, value[key], (changed) => replaced(value, key, changed));
  }
}

/** If isNew is set, the answer is a newly constructed object, whose properties may be only internal state. @param {any} answer @param {boolean} isNew */
function variants(answer, isNew) {
  /** @type {Map<string, any>} */
  const found = new Map();
  try {
    for (const [part, changed] of changes(answer, 0, isNew)) if (found.set(part, changed).size === MOST_PARTS) break;
  } catch {
    // A value that cannot be rebuilt has no further parts.
  }
  return found;
}

const original = (/** @type {any} */ value) => originals.get(value) ?? value;

module.exports = { isPlain, original, variants };
