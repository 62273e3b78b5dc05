// Answers zsdl's requests about Node modules. Requests and replies are JSON in
// the frames of runtime/internal/worker.
"use strict";

const Module = require("node:module");
const { existsSync, readFileSync, readSync, writeSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { inspect, types } = require("node:util");

// A target may patch any global, so these are taken before it loads.
const { parse, stringify } = JSON;
const { apply, construct } = Reflect;
const { getOwnPropertyNames, getPrototypeOf, hasOwn, is, keys } = Object;
const { isArray } = Array;
const { isFinite, isNaN } = Number;
const { abs, max } = Math;
const { alloc, from: bufferFrom } = Buffer;
const { chdir, reallyExit } = /** @type {NodeJS.Process & {reallyExit(code: number): never}} */ (process);
const { setImmediate } = globalThis;

/**
 * @typedef {{name: string, esm: boolean, bases: string[], blocks?: string}} Source
 * @typedef {{path: string[], op: "get" | "call" | "new" | "callIfCallable", args: any[], tap?: boolean}} Step
 * @typedef {{steps: Step[], module?: string, sandbox?: string, await?: boolean, rich?: boolean,
 *   expected?: any, tolerance?: number, exception?: string, message?: string}} Check
 * @typedef {Record<string, unknown>} Reply
 */

const [REQUESTS, REPLIES, OUTPUT] = process.platform === "win32" ? [0, 1, 2] : [3, 4, 5];
const OUTPUT_MARK = "\x1e\x00zsdl\x00\x1f";
/** The one key of an object that stands for bytes, a BigInt or a number that JSON lacks. */
const TAG = "\x00";
const MAX_SHOWN = 256 << 10;
const MAX_ANSWER = 4 << 20;

/** Fails an invariant, and is never the exception that it expects. */
class Failure extends Error {
  /** @param {string} message @param {Reply} [details] */
  constructor(message, details) {
    super(message);
    this.details = details;
  }
}

// Modules

/** @type {Source} */
let library;
/** @type {Map<string, {exports: any}>} Boxed, since awaiting a module would call its `then`. */
const loaded = new Map();

/** @param {string} base */
const requireFrom = (base) => Module.createRequire(join(base, "[zsdl]"));

/**
 * Finds a module without running it.
 * @param {Source} source
 * @returns {{base: string, version: unknown} | undefined}
 */
function locate({ name, bases }) {
  if (Module.isBuiltin(name)) return { base: bases[0], version: process.versions.node };
  for (const base of bases) {
    const { resolve } = requireFrom(base);
    const packageName = /^(@[^/]+\/)?[^./\\][^/:]*(?=\/|$)/.exec(name)?.[0];
    const folders = packageName ? (resolve.paths(name) ?? []).map((folder) => join(folder, packageName)) : [];
    const home = folders.find((folder) => existsSync(join(folder, "package.json")));
    if (home) return { base, version: manifestIn(home)?.version };
    try {
      return { base, version: manifestAbove(resolve(name), packageName)?.version };
    } catch (error) {
      if (/** @type {any} */ (error).code !== "MODULE_NOT_FOUND") return { base, version: undefined };
    }
  }
  return undefined;
}

/** @param {string} folder @returns {{name?: string, version?: unknown} | undefined} */
function manifestIn(folder) {
  try {
    return parse(readFileSync(join(folder, "package.json"), "utf8"));
  } catch {
    return undefined;
  }
}

/** @param {string} file @param {string | undefined} packageName @returns {ReturnType<typeof manifestIn>} */
function manifestAbove(file, packageName) {
  const folder = dirname(file);
  if (!packageName || folder === file) return undefined;
  const manifest = manifestIn(folder);
  return manifest?.name === packageName ? manifest : manifestAbove(folder, packageName);
}

/** @param {string} name @param {string} base */
async function loadFrom(name, base) {
  if (!library.esm) return { exports: requireFrom(base)(name) };
  // import() resolves from the file that it is written in.
  const importer = /** @type {any} */ (new Module(""));
  importer._compile("module.exports = (name) => import(name)", join(base, "[zsdl]"));
  return { exports: await importer.exports(name) };
}

/** @param {string} name */
async function load(name) {
  const place = locate({ ...library, name });
  if (!place) throw new Failure(`the module ${stringify(name)} was not found`);
  try {
    loaded.set(name, await loadFrom(name, place.base));
  } catch (error) {
    const isESM = !library.esm && /^ERR_(REQUIRE_(ESM|ASYNC_MODULE)|PACKAGE_PATH_NOT_EXPORTED)$/.test(/** @type {any} */ (error)?.code);
    throw new Failure(isESM ? `it may be an ES module, which needs esm: true; ${summary(error)}` : summary(error), { trace: trace(error) });
  }
}

/** Keeps the original package from a clean-room implementation. @param {string} original */
function block(original) {
  /** @param {string} name @param {string} original */
  const blocked = (name, original) => `${name}/`.replace(/^node:/, "").startsWith(`${original.replace(/^node:/, "")}/`);
  for (const [owner, method] of /** @type {[any, string][]} */ ([[Module, "_load"], [process, "getBuiltinModule"]])) {
    const unguarded = owner[method];
    if (!unguarded) continue;
    owner[method] = (/** @type {string} */ name, /** @type {unknown[]} */ ...rest) => {
      if (blocked(name, original)) throw new Failure(`the clean room blocks the import of ${name}`);
      return apply(unguarded, owner, [name, ...rest]);
    };
  }
  const hooks = `export function resolve(name, context, next) {
    if ((${blocked})(name, ${stringify(original)})) throw new Error("the clean room blocks the import of " + name);
    return next(name, context);
  }`;
  Module.register?.(`data:text/javascript,${encodeURIComponent(hooks)}`);
}

// Chains

/** @param {any} value @returns {string[]} */
function namesOf(value) {
  const isRoot = value == null || value === Object.prototype || value === Function.prototype;
  return isRoot ? [] : [...getOwnPropertyNames(value).slice(0, 5000), ...namesOf(getPrototypeOf(value))];
}

/** @param {any} value */
function isConstructor(value) {
  try {
    construct(Object, [], value);
    return true;
  } catch {
    return false;
  }
}

/** @param {any} start @param {Step} step */
function take(start, { path, op, args }) {
  let owner;
  let value = start;
  let at = 0;
  for (; at < path.length && value != null; at++) {
    owner = value;
    value = value[path[at]];
  }
  if (path.length === 0 && op !== "get" && types.isModuleNamespaceObject(value)) value = /** @type {any} */ (value).default ?? value;
  const name = at > 0 ? path.slice(0, at).join(".") : "the value";
  const unusable = (/** @type {string} */ complaint) =>
    new Failure(`${name} is ${show(value, 0)}, ${complaint}`, value === undefined ? { unknown: path[at - 1], known: namesOf(owner) } : {});
  if (at < path.length) throw unusable(`which has no ${path[at]}`);
  if (op === "get") return value;
  if (op === "new") {
    if (!isConstructor(value)) throw unusable("not a constructor");
    return construct(value, args);
  }
  if (typeof value === "function") return apply(value, owner, args);
  if (op === "callIfCallable" && (at === 0 || path[at - 1] in Object(owner))) return value;
  throw unusable("not a function");
}

let inSandbox = false;

/** Returns the result in a box, so that a promise stays one. @param {Check} request */
async function follow({ steps, module = library.name, sandbox, await: awaits }) {
  // Work that was left unfinished in a sandbox must never resume in the
  // project's folder. zsdl tries the request again in a new process.
  if (inSandbox && !(sandbox && loaded.has(module))) reallyExit(0);
  if (!loaded.has(module)) await load(module);
  if (sandbox) chdir(sandbox);
  inSandbox = Boolean(sandbox);
  let value = loaded.get(module)?.exports;
  for (let i = 0; i < steps.length; i++) {
    let next = take(value, steps[i]);
    if (awaits) next = await next;
    else if (types.isPromise(next)) next.catch(() => {});
    if (!steps[i].tap) value = next;
  }
  return { value };
}

// Values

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

/** @param {any} value @param {boolean | undefined} rich */
function toJSON(value, rich) {
  try {
    return (rich ? stringify(value, tag) : stringify(value)) ?? "null";
  } catch (error) {
    throw new Failure(`the result cannot be JSON: ${summary(error)}`);
  }
}

/** @param {any} expected @param {any} actual @param {number} tolerance @returns {boolean} */
function same(expected, actual, tolerance) {
  if (typeof expected === "bigint" || typeof actual === "bigint") {
    if (typeof expected === typeof actual || tolerance === 0) return typeof actual === "bigint" && typeof expected !== "string" && `${expected}` === `${actual}`;
    return (typeof expected === "number" || typeof actual === "number") && same(Number(expected), Number(actual), tolerance);
  }
  if (typeof expected === "number" && typeof actual === "number") {
    return isFinite(expected) ? abs(actual - expected) <= tolerance * max(1, abs(expected)) : is(expected, actual);
  }
  if (typeof expected !== "object" || typeof actual !== "object" || expected === null || actual === null) return expected === actual;
  const names = keys(expected);
  let equal = isArray(expected) === isArray(actual) && types.isUint8Array(expected) === types.isUint8Array(actual) && names.length === keys(actual).length;
  for (let i = 0; equal && i < names.length; i++) equal = hasOwn(actual, names[i]) && same(expected[names[i]], actual[names[i]], tolerance);
  return equal;
}

/** Says what JSON makes of a value that it cannot hold. @param {any} value */
function lossOf(value) {
  if (types.isPromise(value)) return "the result is a promise, which JSON turns into {}; add await: true to compare what it resolves to";
  if (typeof value === "function" || typeof value === "symbol") return `the result is a ${typeof value}, which JSON turns into null`;
  if (typeof value === "number" && (isNaN(value) || !isFinite(value))) return `the result is ${value}, which JSON turns into null`;
  const isFilled = (types.isMap(value) || types.isSet(value)) && value.size > 0;
  return (isFilled || types.isRegExp(value)) && !("toJSON" in value) ? `the result is ${show(value, 0)}, which JSON turns into {}` : undefined;
}

/** @param {any} value @param {number} depth */
function show(value, depth) {
  try {
    return inspect(value, { depth, breakLength: Infinity, maxArrayLength: 20, maxStringLength: 200 }).slice(0, 2000);
  } catch {
    return "<a value that cannot be shown>";
  }
}

/** @param {any} value @param {string} json @param {number} limit @returns {Reply} */
const exported = (value, json, limit) => (json.length <= limit ? { json } : { opaque: `<too large to show> ${show(value, 1)}` });

/** @param {any} error */
function summary(error) {
  try {
    if (typeof error.message === "string") return `${error.constructor.name || error.name}: ${error.message.slice(0, 2000)}`;
  } catch {
    // It is shown as any other value is.
  }
  return show(error, 1);
}

/** Returns the stack without this file's frames and Node's own. @param {any} error */
function trace(error) {
  if (!types.isNativeError(error) || typeof error.stack !== "string") return "";
  const lines = error.stack.slice(0, 8000).split("\n").filter((line) => !/^ +at .*(\[eval\]|node:internal|zsdl-worker)/.test(line));
  return lines.some((line) => /^ +at /.test(line)) || error instanceof SyntaxError ? lines.join("\n") : "";
}

/** @param {any} error @returns {Reply} */
function explain(error) {
  if (error instanceof Failure) return { message: error.message, unbound: true, ...error.details };
  return { message: `threw ${summary(error)}`, trace: trace(error), rejected: true };
}

/** Goes by the names of the error's classes, then by what the module exports. @param {any} error @param {string} name @param {any} exports */
function isNamed(error, name, exports) {
  if (Object(error) !== error) return false;
  for (let prototype = getPrototypeOf(error); prototype; prototype = getPrototypeOf(prototype)) {
    if (prototype.constructor?.name === name) return true;
  }
  const exportedClass = name.split(".").reduce((owner, key) => owner?.[key], exports);
  return error.name === name || (isConstructor(exportedClass) && error instanceof exportedClass);
}

// Requests

/** @param {Check} request @returns {Promise<Reply>} */
async function expectValue(request) {
  const { value } = await follow(request);
  const json = toJSON(value, request.rich);
  const warning = request.rich && typeof value === "number" ? undefined : lossOf(value);
  if (same(request.expected, request.rich ? parse(json, untag) : parse(json), request.tolerance ?? 0)) return { passed: true, warning };
  return { ...exported(value, json, MAX_SHOWN), warning };
}

/** @param {Check} request @returns {Promise<Reply>} */
async function expectException(request) {
  const { exception = "", message = "", module = library.name } = request;
  try {
    const { value } = await follow(request);
    return { message: `expected ${exception}, but it returned`, opaque: show(value, 1), warning: types.isPromise(value) ? "the result is a promise; add await: true to see whether it rejects" : undefined };
  } catch (/** @type {any} */ error) {
    if (error instanceof Failure) throw error;
    const wanted = !isNamed(error, exception, loaded.get(module)?.exports) ? exception : `${error.message}`.includes(message) ? "" : `a message that holds ${stringify(message)}`;
    return wanted ? { message: `expected ${wanted}, but it threw ${summary(error)}`, trace: trace(error) } : { passed: true };
  }
}

/** @param {Check} request @returns {Promise<Reply>} */
async function ask(request) {
  const { value } = await follow(request);
  try {
    if (typeof value === "number" || !lossOf(value)) return exported(value, toJSON(value, true), MAX_ANSWER);
  } catch {
    // The function has returned all the same.
  }
  return { opaque: show(value, 2) };
}

/** @param {Check} request @returns {Promise<Reply>} */
async function symbols(request) {
  const { value: owner } = await follow(request);
  if (owner == null) throw new Failure("the module has no such name");
  const isFunction = typeof owner === "function";
  const names = new Set([...namesOf(owner), ...(isFunction ? namesOf(owner.prototype) : [])]);
  const hidden = isFunction ? /^(_|(constructor|prototype|length|name|arguments|caller)$)/ : /^(_|constructor$|module\.exports$)/;
  return { symbols: [...names].filter((name) => !hidden.test(name)).sort().map((name) => [name, ...describe(owner, name), ""]) };
}

/** Returns a property's kind and signature. @param {any} owner @param {string} name */
function describe(owner, name) {
  try {
    const value = name in Object(owner) ? owner[name] : owner.prototype[name];
    if (typeof value !== "function") return ["value", ""];
    const source = Function.prototype.toString.call(value);
    const isClass = source.startsWith("class") || (/^[A-Z]/.test(name) && namesOf(value.prototype).length > 1);
    const head = source.startsWith("class") ? /\bconstructor\s*\(([^)]*)\)/ : /^(?:async\s+)?([\w$]+)\s*=>|^[^(]*\(([^)]*)\)/;
    const parameters = head.exec(source)?.slice(1).find((group) => group !== undefined) ?? "";
    return [isClass ? "class" : "function", `(${parameters.replace(/\s+/g, " ").trim().slice(0, 200)})`];
  } catch {
    return ["value", ""];
  }
}

/** @param {Source & {load: boolean}} request @returns {Promise<Reply>} */
async function open(request) {
  const place = locate(request);
  if (!place) return { missing: true };
  if (request.load) {
    library = request;
    if (request.blocks) block(request.blocks);
    await load(request.name);
  }
  return { found: true, version: place.version };
}

/** @type {Record<string, (request: any) => Promise<Reply>>} */
const operations = { open, expectValue, expectException, ask, symbols, refuse: async ({ message }) => ({ message }) };

// The protocol

let unread = alloc(0);

/** @param {number} size */
function read(size) {
  if (unread.length < size) {
    const buffer = alloc(max(size, 64 << 10));
    let filled = unread.copy(buffer);
    while (filled < size) filled += readSync(REQUESTS, buffer, filled, buffer.length - filled, null) || reallyExit(0);
    unread = buffer.subarray(0, filled);
  }
  const taken = unread.subarray(0, size);
  unread = unread.subarray(size);
  return taken;
}

/** @param {Reply} reply */
function send(reply) {
  const frame = bufferFrom(`0000${stringify({ __proto__: null, ...reply })}`);
  frame.writeUInt32LE(frame.length - 4);
  writeSync(OUTPUT, OUTPUT_MARK);
  for (let sent = 0; sent < frame.length; ) sent += writeSync(REPLIES, frame, sent);
}

/** Makes the target's prints wait for the pipe, where Node would queue them without bound. */
function unbufferOutput() {
  const getter = (/** @type {string} */ name) => Object.getOwnPropertyDescriptor(process, name)?.get?.bind(process);
  const streams = { stderr: getter("stderr"), stdout: getter(REPLIES === 1 ? "stderr" : "stdout") };
  for (const [name, stream] of Object.entries(streams)) {
    const get = () => {
      stream?.()._handle?.setBlocking?.(true);
      return stream?.();
    };
    Object.defineProperty(process, name, { get });
  }
}

async function serve() {
  process.execArgv = [];
  unbufferOutput();
  /** @type {(reply: Reply) => void} */
  let finish = () => {};
  process.on("beforeExit", () => setImmediate(finish, { message: "a promise never settled" }));
  for (let served = 0; ; served++) {
    const text = read(read(4).readUInt32LE()).toString();
    const request = text.includes("\\u0000") ? parse(text, untag) : parse(text);
    const reply = await new Promise((resolve) => {
      finish = resolve;
      operations[request.op](request).catch(explain).then(resolve);
    });
    // zsdl confirms a failure in a new process, and what follows must not run before that.
    if (request.op.startsWith("expect") && !reply.passed && served > 1) reallyExit(0);
    send(reply);
    // Let the event loop drop what the target has queued.
    if (served % 1024 === 1023) await new Promise((resolve) => setImmediate(resolve));
  }
}

serve();
//# sourceURL=zsdl-worker
