// Carries out the mode Look of internal/lang/plan: it makes one call, and lists the facts that steps could assert.
"use strict";

const { types } = require("node:util");
const { isPlain } = require("./data");
const { Failure, summary } = require("./errors");
const { literal } = require("./literals");
const { parametersOf } = require("./symbols");
const { toJSON } = require("./values");

const { getOwnPropertyDescriptors, getPrototypeOf, keys } = Object;

const MOST_ITEMS = 200;
const SOME_ITEMS = 12;
const MOST_PARTS = 4;
const MOST_ATTRIBUTES = 40;
const MOST_BYTES = 60000;
const MACHINE_FACTS = "availableParallelism cpus freemem hostname loadavg networkInterfaces release totalmem uptime userInfo version".split(" ");
// What the engine says of an argument of the wrong type, which is no refusal that the library chose.
const ACCIDENT = /is not (a function|iterable|a constructor|defined)|Cannot (read|set|convert|destructure|use|create|assign|mix)|call stack|Invalid (array|string|count)/;

/** @typedef {Record<string, any>} Fact */

const isPublic = (/** @type {string} */ name) => /^[A-Za-z]\w*$/.test(name) && name !== "constructor";
const typeOf = (/** @type {any} */ value) => (typeof value === "function" ? "function" : (getPrototypeOf(value)?.constructor?.name ?? "Object"));

/** Returns the prototypes of an object that are not the language's own. @param {any} value */
function ownPrototypes(value) {
  const all = [];
  for (let at = getPrototypeOf(value); at && Reflect.get(globalThis, at.constructor?.name)?.prototype !== at; at = getPrototypeOf(at)) all.push(at);
  return all;
}

/** @param {Iterable<any>} iterable */
function take(iterable) {
  const items = [];
  for (const item of iterable) if (items.push(item) > MOST_ITEMS) break;
  return items;
}

/** Whether JSON, with the tags of values.js, holds all of a value. @param {any} value @param {number} depth @returns {boolean} */
function isData(value, depth = 0) {
  if (Object(value) !== value) return value === null || ["string", "boolean", "number"].includes(typeof value);
  if (Buffer.isBuffer(value)) return true;
  const isList = Array.isArray(value) && getPrototypeOf(value) === Array.prototype && keys(value).length === value.length;
  return depth < 30 && (isList || isPlain(value)) && Object.values(value).every((item) => isData(item, depth + 1));
}

/** Returns the fact that states all of a value, if one does. @param {any} value @returns {Fact | undefined} */
function whole(value) {
  try {
    const fact = isData(value) ? { json: toJSON(value, "tagged").json } : { literal: literal(value), json: toJSON(value, "data").json };
    return (fact.json ?? "").length < MOST_BYTES ? fact : undefined;
  } catch {
    return undefined;
  }
}

/** @param {any} value @param {string} form @param {number} depth @returns {Generator<Fact>} */
function* facts(value, form, depth) {
  if (typeof value === "function" && Array.isArray(value.calls)) return yield* facts(value.calls, `${form}.calls`, depth);
  const stated = whole(value);
  if (stated) return yield { form, ...stated };
  if (Object(value) !== value) return;
  yield { form: `type(${form})`, value: typeOf(value) };
  try {
    if (depth > 0 && typeof value !== "function") yield* parts(value, form, depth - 1);
  } catch {
    // What the object cannot tell is no fact.
  }
}

/** Describes what is not data by its text, its public properties and its items. @param {any} value @param {string} form @param {number} depth */
function* parts(value, form, depth) {
  if (Array.isArray(value)) {
    yield { form: `len(${form})`, value: value.length };
    for (const [index, item] of value.slice(0, MOST_PARTS).entries()) yield* facts(item, `${form}[${index}]`, depth);
    return;
  }
  const members = ownPrototypes(value).flatMap((prototype) => Object.entries(getOwnPropertyDescriptors(prototype)));
  if (members.some(([name]) => name === "toString")) yield* facts(value.toString(), `${form}.toString()`, 0);
  const names = new Set([...keys(value), ...members.filter(([, member]) => member.get).map(([name]) => name)]);
  for (const name of [...names].filter(isPublic).slice(0, MOST_ATTRIBUTES)) {
    if (typeof value[name] !== "function") yield* facts(value[name], `${form}.${name}`, depth);
  }
  const items = value[Symbol.iterator] ? take(value) : undefined;
  if (items && items.length <= MOST_ITEMS) yield* facts(items, `list(${form})`, 0);
}

/** Names the methods of an object that the library's outline may lack. A function has one with no name. @param {any} value */
function methodsOf(value) {
  if (typeof value === "function") return [["", parametersOf(value)]];
  const members = [value, ...ownPrototypes(value)].flatMap((holder) => Object.entries(getOwnPropertyDescriptors(holder)));
  return members.filter(([name, member]) => isPublic(name) && typeof member.value === "function").map(([name, member]) => [name, parametersOf(member.value)]);
}

/** Calls `noticed` when the clock, chance or the machine is asked, until the result is called. @param {() => void} noticed */
function watchUnsteady(noticed) {
  /** @type {[any, string][]} */
  const sources = [[Math, "random"], [Date, "now"], [globalThis, "Date"], [performance, "now"], [process, "hrtime"], [process, "cwd"], [process, "uptime"]];
  const os = require("node:os");
  for (const name of MACHINE_FACTS) sources.push([os, name]);
  for (const name of ["existsSync", "readdirSync"]) sources.push([require("node:fs"), name]);
  if (process.getuid) sources.push([process, "getuid"]);
  const undo = sources.map(([owner, name]) => {
    const real = owner[name];
    owner[name] = new Proxy(real, {
      apply: (_, self, args) => (noticed(), Reflect.apply(real, self, args)),
      construct: (_, args, made) => (args.length === 0 && noticed(), Reflect.construct(real, args, made)),
    });
    return () => (owner[name] = real);
  });
  return () => undo.reverse().forEach((restore) => restore());
}

/** Returns a function that says whether work which began since this call is still under way. */
function watchPending() {
  /** @type {any[]} */
  const timers = [];
  let hasBegun = false;
  const hook = require("node:async_hooks").createHook({
    init(/** @type {number} */ _, /** @type {string} */ type, /** @type {number} */ __, /** @type {object} */ resource) {
      if (type === "Timeout" || type === "Immediate") timers.push(resource);
      hasBegun ||= type === "PROCESSWRAP" || type === "WORKER" || type.startsWith("FSREQ");
    },
  });
  hook.enable();
  return (/** @type {boolean} */ wasAwaited) => {
    hook.disable();
    return (hasBegun && !wasAwaited) || timers.some((timer) => !timer._destroyed);
  };
}

/** Adds the source of each regular expression that is run, until the result is called. @param {Set<string>} patterns */
function watchPatterns(patterns) {
  const { exec } = RegExp.prototype;
  RegExp.prototype.exec = function (/** @type {string} */ text) {
    patterns.add(this.source);
    return exec.call(this, text);
  };
  return () => (RegExp.prototype.exec = exec);
}

/** An error in a callback, such as the guard's, ends the wait and not the process. @param {Promise<any>} promise */
function settled(promise) {
  return new Promise((resolve, reject) => {
    process.once("uncaughtException", reject);
    promise.then(resolve, reject).finally(() => process.off("uncaughtException", reject));
  });
}

/** @param {any} error */
function describe(error) {
  const classes = [];
  for (let at = Object(error) === error && getPrototypeOf(error); at; at = getPrototypeOf(at)) classes.push(`${at.constructor?.name}`);
  const accident = !(error instanceof Error) || ACCIDENT.test(error.message) || "errno" in error;
  return { cause: "raised", message: `threw ${summary(error).slice(0, 200)}`, classes, accident, meant: !accident };
}

/**
 * Returns the result in a list, so that one with a `then` is not awaited again.
 * @param {import("./plan").Run} run @param {number} step @param {() => any} work @param {any[]} variables @param {boolean} isLast @param {boolean} vets
 */
async function look({ reply, request }, step, work, variables, isLast, vets) {
  if (isLast && reply.sightings && request.cover === "report") require("./coverage").drop();
  /** @type {Record<string, any>} */
  const sighting = { step };
  const stop = vets ? watchUnsteady(() => (sighting.unsteady = true)) : () => {};
  const isPending = vets ? watchPending() : () => false;
  const stopPatterns = isLast && request.cover === "report" ? watchPatterns(require("./coverage").patterns) : () => {};
  let result;
  try {
    try {
      result = work();
    } finally {
      stopPatterns();
    }
    sighting.awaited = types.isPromise(result);
    if (sighting.awaited) result = await settled(result);
    if (typeof result?.next === "function" && /Iterator|Generator/.test(result[Symbol.toStringTag]) && result[Symbol.iterator]) {
      result = take(result);
      sighting.taken = result.length > MOST_ITEMS ? (result.length = SOME_ITEMS) : -1;
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
    sighting.raised = describe(error);
  } finally {
    stop();
    if (isPending(sighting.awaited)) sighting.pending = true;
  }
  const depth = isLast ? 2 : 0;
  const values = sighting.raised ? [] : [...facts(result, "_", depth)];
  if (isLast && values[0]?.form === "type(_)") values.push({ form: "methods", value: methodsOf(result) });
  variables.forEach((variable, index) => values.push(...Array.from(facts(variable, "_", depth), (fact) => ({ ...fact, of: index + 1 }))));
  (reply.sightings ??= []).push({ ...sighting, values });
  return [result];
}

module.exports = { look };
