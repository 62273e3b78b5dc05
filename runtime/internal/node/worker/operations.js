// One function for each kind of request.
"use strict";

const { types } = require("node:util");
const { follow, isConstructor } = require("./chain");
const { Failure, show, summary, trace } = require("./errors");
const { load, locate } = require("./modules");
const { exported, fromJSON, lossOf, same, toJSON } = require("./values");

const { chdir, reallyExit } = /** @type {any} */ (process);

/**
 * @typedef {import("./errors").Reply} Reply
 * @typedef {import("./modules").Source} Source
 * @typedef {{steps: import("./chain").Step[], await: boolean, module?: string, sandbox?: string}} Chain
 */

const MAX_SHOWN = 256 << 10;
const MAX_ANSWER = 4 << 20;

/** @type {Source} */
let library;
/** @type {Map<string, {exports: any}>} */
const loaded = new Map();
let inSandbox = false;

/** @param {Source & {load: boolean, blocks?: string}} request @returns {Promise<Reply>} */
async function open(request) {
  library = request;
  const place = locate(request);
  if (!place) return { missing: true };
  if (request.blocks && request.load) require("./cleanroom").block(request.blocks);
  if (request.load) loaded.set(request.name, await load(request));
  return { found: true, version: place.version };
}

/** Returns the chain's module, in a box, and enters its sandbox. @param {Chain} request */
async function prepare({ module: name = library.name, sandbox }) {
  // Work that was left unfinished in a sandbox must never resume in the
  // project's folder. zsdl sends the request again, to a new process.
  if (inSandbox && !(sandbox && loaded.has(name))) reallyExit(0);
  const box = loaded.get(name) ?? (await load({ ...library, name }));
  loaded.set(name, box);
  if (sandbox) chdir(sandbox);
  inSandbox = Boolean(sandbox);
  return box;
}

/** @param {Chain} request */
const run = async (request) => follow((await prepare(request)).exports, request.steps, request.await);

/** @param {Chain & {expected: any, rich: boolean, tolerance: number}} request @returns {Promise<Reply>} */
async function expectValue(request) {
  const { value } = await run(request);
  const json = toJSON(value, request.rich);
  const warning = lossOf(value, request.rich);
  if (same(request.expected, fromJSON(json), request.tolerance)) return { passed: true, warning };
  return { ...exported(value, json, MAX_SHOWN), warning };
}

/**
 * Goes by the names of the error's classes, then by what the module exports.
 * @param {any} error @param {string} name @param {any} exports
 */
function isNamed(error, name, exports) {
  if (Object(error) !== error) return false;
  for (let prototype = Object.getPrototypeOf(error); prototype; prototype = Object.getPrototypeOf(prototype)) {
    if (prototype.constructor?.name === name) return true;
  }
  const exportedClass = name.split(".").reduce((owner, key) => owner?.[key], exports);
  return error.name === name || (isConstructor(exportedClass) && error instanceof exportedClass);
}

/** @param {Chain & {exception: string, message: string}} request @returns {Promise<Reply>} */
async function expectException(request) {
  const { exports } = await prepare(request);
  let value;
  try {
    ({ value } = await follow(exports, request.steps, request.await));
  } catch (/** @type {any} */ error) {
    if (error instanceof Failure) throw error;
    const wrong = (/** @type {string} */ wanted) => ({ message: `expected ${wanted}, but it threw ${summary(error)}`, trace: trace(error) });
    if (!isNamed(error, request.exception, exports)) return wrong(request.exception);
    return `${error.message}`.includes(request.message) ? { passed: true } : wrong(`a message that holds "${request.message}"`);
  }
  const warning = types.isPromise(value) ? "the result is a promise; add await: true to see whether it rejects" : undefined;
  return { message: `expected ${request.exception}, but it returned`, opaque: show(value, 1), warning };
}

/** @param {Chain} request @returns {Promise<Reply>} */
async function ask(request) {
  const { value } = await run(request);
  try {
    if (!lossOf(value, true)) return exported(value, toJSON(value, true), MAX_ANSWER);
  } catch {
    // The function has returned all the same.
  }
  return { opaque: show(value, 2) };
}

/** @param {Chain} request @returns {Promise<Reply>} */
async function symbols(request) {
  const { value } = await run(request);
  return value == null ? { message: "the module has no such name" } : { symbols: require("./symbols").publicNames(value) };
}

/** @param {{message: string}} request @returns {Promise<Reply>} */
const refuse = async ({ message }) => ({ message });

/** @type {Record<string, (request: any) => Promise<Reply>>} */
const operations = { open, expectValue, expectException, ask, symbols, refuse };

module.exports = { operations };
