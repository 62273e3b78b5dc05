// Turns each call that enters the library into a step.
"use strict";

const { EventEmitter } = require("node:events");
const { relative } = require("node:path");
const { fileURLToPath } = require("node:url");
const { types } = require("node:util");
const { isObject, pathTo } = require("./survey");
const { THINNED, Unstatable, Writer, isPlain } = require("./values");

// An object's state is compared before and after a call only if it is this small.
const MAX_STATE = 300;
const READING_VERBS = /^(is|has|to|peek|includes|contains|equals|compare|test|match|size|length|keys|values|entries|format)/;
const CHANGING_VERBS = /^(add|set|put|pop|push|shift|append|insert|remove|delete|read|write|update|next|take|load|register|use)/;

/**
 * `callee` is the text before the arguments. A getter has no arguments, and a setter's one follows an `=`.
 * @typedef {{name: string, callee: string, receiver?: any, form?: "get" | "set"}} Call
 * @typedef {{entry: import("./log").Entry, call: Call, state: any[] | undefined}} Pending
 */

/** Lists what an object holds, at any depth, unless that is too much. @param {any} root */
function stateOf(root) {
  const state = [root];
  const seen = new Set();
  for (const value of state) {
    if (typeof value !== "object" || value === null || seen.has(value) || types.isProxy(value)) continue;
    seen.add(value);
    const isCollection = types.isMap(value) || types.isSet(value);
    const size = isCollection ? value.size : Array.isArray(value) || types.isTypedArray(value) ? value.length : 0;
    const keys = size > MAX_STATE ? [] : Object.keys(value);
    if (state.length + size + keys.length > MAX_STATE) return undefined;
    if (isCollection) state.push(...value.keys(), ...value.values());
    for (const key of keys) state.push(Object.getOwnPropertyDescriptor(value, key)?.value);
  }
  return state;
}

/** Returns the public properties that hold no object. @param {any} object */
function fieldsOf(object) {
  const fields = Object.keys(object).slice(0, MAX_STATE).map((key) => ({ key, field: Object.getOwnPropertyDescriptor(object, key) }));
  return new Map(fields.flatMap(({ key, field }) => (/^[A-Za-z]/.test(key) && !field?.get && !isObject(field?.value) ? [[key, field?.value]] : [])));
}

/** Whether state may be kept where stateOf cannot see it: in private fields or in closures. @param {any} object */
function hidesState(object) {
  if (typeof object === "function" || isPlain(object) || Object.keys(object).length === 0) return true;
  return /\.#\w/.test(Function.prototype.toString.call(Object.getPrototypeOf(object).constructor ?? Object));
}

/** Returns the file of the code that called a function. @param {Function} callee @returns {string} */
function callerOf(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = 2; // The first may be a native function, such as Array.prototype.map.
    Error.prepareStackTrace = (_, frames) => frames[0]?.getFileName() ?? frames[1]?.getFileName() ?? "";
    const holder = { stack: "" };
    Error.captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
    Error.stackTraceLimit = stackTraceLimit;
  }
}

class Recorder {
  /** @param {import("./survey").Survey} found @param {import("./log").Log} log */
  constructor(found, log) {
    this.files = found.files;
    this.log = log;
    this.folder = process.cwd();
    // What the library calls while it runs is its own business.
    this.isInside = false;
    this.made = 0;
    /** The paths of the library's public values. @type {Map<any, string>} */
    this.constants = new Map();
    /** The prototypes of its classes. @type {WeakSet<object>} */
    this.prototypes = new WeakSet();
    /**
     * The results of recorded calls. `fields` is how the library left each, unless it may still be at work on it.
     * @type {WeakMap<object, {name: string, kind: string, hidesState: boolean, fields?: Map<string, any>}>}
     */
    this.objects = new WeakMap();
    /** The objects that the call in progress was given. @type {any[]} */
    this.touched = [];
    /** @type {Map<string, boolean>} */
    this.outsiders = new Map();
    /** Starts to watch a result, and returns what the caller gets in its place. @type {(result: any) => any} */
    this.watchResult = (result) => result;
  }

  writer() {
    const nameOf = (/** @type {any} */ value) => this.objects.get(value)?.name ?? this.constants.get(value);
    return new Writer(nameOf, (value) => this.prototypes.has(Object.getPrototypeOf(value)));
  }

  /** Is false for the library's own timers and promises, and for a runner that uses the library for itself. @param {string} caller */
  isOutside(caller) {
    let isOutside = this.outsiders.get(caller);
    if (isOutside === undefined) {
      const file = caller.startsWith("file:") ? fileURLToPath(caller) : caller;
      isOutside = !file.startsWith("node:") && !Object.hasOwn(this.files, file) && !relative(this.folder, file).includes("node_modules");
      this.outsiders.set(caller, isOutside);
    }
    return isOutside;
  }

  /**
   * Makes a call for the trap of a watched function.
   * @param {Function} trap @param {(writer: Writer) => Call} describe @param {any[]} args @param {() => any} run
   */
  call(trap, describe, args, run) {
    if (this.isInside) return run();
    this.isInside = true;
    try {
      const pending = this.before(trap, describe, args);
      if (!pending) return run();
      let result;
      try {
        result = run();
      } catch (/** @type {any} */ error) {
        this.after(pending, undefined, String(error?.name));
        throw error;
      }
      return this.after(pending, result, "");
    } finally {
      this.isInside = false;
    }
  }

  /**
   * Writes the arguments before the call can change them. Nothing that goes wrong here may fail the test.
   * @param {Function} trap @param {(writer: Writer) => Call} describe @param {any[]} args @returns {Pending | undefined}
   */
  before(trap, describe, args) {
    try {
      if (!this.isOutside(callerOf(trap))) return undefined;
      const writer = this.writer();
      const call = describe(writer);
      const list = writer.list(args);
      const step = call.callee + (call.form === "get" ? "" : call.form === "set" ? ` = ${list}` : `(${list})`);
      for (const value of [call.receiver, ...args]) this.writeAssignments(value);
      const receiver = writer.nameOf(call.receiver) ?? "";
      const shape = args.slice(0, 8).map((value) => (value === null ? "null" : typeof value)).join();
      this.log.count();
      return { call, entry: { name: call.name, step, shape, receiver }, state: receiver ? stateOf(call.receiver) : undefined };
    } catch (error) {
      this.log.count(error instanceof Unstatable ? error.reason : "something that steps cannot spell");
      return undefined;
    }
  }

  /** No trap sees a test assign to a property, so the properties are compared with how the library left them. @param {any} object */
  writeAssignments(object) {
    const known = this.objects.get(object);
    if (!known?.fields) return;
    const before = known.fields;
    known.fields = fieldsOf(object);
    for (const [key, value] of known.fields) {
      if (Object.is(before.get(key), value)) continue;
      const step = `${pathTo(known.name, key)} = ${this.writer().value(value)}`;
      this.log.offer({ name: `${known.kind}.${key}`, step, shape: typeof value, receiver: known.name, changes: true });
    }
    this.touched.push(object);
  }

  /** Returns what the caller gets. @param {Pending} pending @param {any} result @param {string} thrown */
  after(pending, result, thrown) {
    try {
      const { entry, call } = pending;
      for (const object of this.touched.splice(0)) {
        const known = this.objects.get(object);
        if (known) known.fields = types.isPromise(result) ? undefined : fieldsOf(object);
      }
      entry.shape += `:${thrown || (typeof result === "boolean" || result === null ? result : typeof result)}`;
      entry.changes = entry.receiver !== "" && !thrown && this.hasChanged(pending, result);
      if (!this.isNew(result)) {
        this.log.offer(entry);
        return result;
      }
      const isInstance = typeof result === "object" && !isPlain(result);
      entry.makes = `_${++this.made}`;
      entry.class = (isInstance && (this.constants.get(result.constructor)?.replace(/^lib\.?/, "") || result.constructor?.name)) || "Result";
      if (!this.log.offer(entry)) {
        this.objects.set(result, { name: THINNED, kind: "", hidesState: false });
        return result;
      }
      const kind = isInstance ? entry.class : `${call.name}()`;
      const known = { name: entry.makes, kind: String(kind), hidesState: hidesState(result), fields: fieldsOf(result) };
      const watched = this.watchResult(result);
      this.objects.set(result, known).set(watched, known);
      return watched;
    } catch {
      return result;
    }
  }

  /** Whether a result is more than data, and has no name yet. @param {any} result */
  isNew(result) {
    if (!isObject(result) || this.objects.has(result) || this.constants.has(result) || result instanceof Error) return false;
    if (typeof result === "function") return true;
    const prototype = Object.getPrototypeOf(result);
    if (!isPlain(result)) return this.prototypes.has(prototype) || !isBuiltIn(prototype);
    return Object.keys(result).slice(0, MAX_STATE).some((key) => typeof Object.getOwnPropertyDescriptor(result, key)?.value === "function");
  }

  /** Compares the state where it can be seen, and otherwise goes by the method's name and result. @param {Pending} pending @param {any} result */
  hasChanged({ call, state }, result) {
    const now = state && stateOf(call.receiver);
    if (call.form === "set" || (state && (state.length !== now?.length || state.some((value, i) => !Object.is(value, now[i]))))) return true;
    const word = call.name.slice(call.name.lastIndexOf(".") + 1);
    if (call.form === "get") return false;
    if (this.objects.get(call.receiver)?.hidesState) return !READING_VERBS.test(word);
    return !state && (result === undefined || result === call.receiver || CHANGING_VERBS.test(word));
  }
}

/** Is true of the prototypes of the language's own classes, such as those of arrays and iterators. @param {any} prototype */
function isBuiltIn(prototype) {
  const maker = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
  if (typeof maker !== "function") return /Iterator|Generator/.test(prototype[Symbol.toStringTag] ?? "");
  if (types.isProxy(maker)) return false;
  return maker === Buffer || maker === EventEmitter || isNative(maker);
}

/** @param {Function} value */
const isNative = (value) => Function.prototype.toString.call(value).includes("[native code]");

module.exports = { Recorder, isBuiltIn, isNative };
