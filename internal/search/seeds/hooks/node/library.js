// Puts proxies in the place of the library's public functions, classes and methods, so that the recorder sees their calls.
"use strict";

const { normalize } = require("node:path");
const { isModuleNamespaceObject } = require("node:util").types;
const { isBuiltIn, isNative } = require("./calls");
const { entriesOf, isObject, pathTo } = require("./survey");
const { isPlain } = require("./values");

const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;

// Names are followed as far as `lib.group.Class.method`.
const MAX_DEPTH = 3;

/** @typedef {(writer: import("./values").Writer, self: any, isNew: boolean) => import("./calls").Call} Describe */

class Library {
  /** @param {import("./calls").Recorder} recorder @param {import("./survey").Survey} found */
  constructor(recorder, found) {
    this.recorder = recorder;
    this.files = found.files;
    /** What stands for each public value. @type {Map<any, any>} */
    this.replacements = new Map();
    /** @type {WeakSet<object>} */
    this.visited = new WeakSet();
    /** @type {WeakSet<Function>} */
    this.proxies = new WeakSet();
    recorder.watchResult = (result) => this.watchResult(result);
  }

  /** @param {string} file */
  has(file) {
    return Object.keys(this.files[normalize(file)]?.paths ?? {}).length > 0;
  }

  /**
   * Returns what a file's users get in the place of its exports. Vitest keeps even a CommonJS file's as an ES module's.
   * @param {string} file @param {any} exports
   */
  watchExports(file, exports, isVitest = false) {
    const { "": whole, ...paths } = (this.files[file] ?? this.files[normalize(file)]).paths;
    const wasInside = this.recorder.isInside;
    this.recorder.isInside = true;
    try {
      this.recorder.log.write({ loaded: true });
      if (whole && isVitest) paths.default = whole;
      // A function that is both named and the default goes by its name.
      const keys = Object.keys(paths).sort((a, b) => Number(a === "default") - Number(b === "default"));
      if (whole) this.named(exports, whole);
      for (const key of keys) this.named(exports[key], paths[key]);
      const watched = this.replace(exports, keys.map((key) => [key, this.watch(exports[key], paths[key], 1)]));
      return whole && !isVitest ? this.watch(watched, whole, 1) : watched;
    } finally {
      this.recorder.isInside = wasInside;
    }
  }

  /** Sets properties. An object that refuses, as a bundler's exports do, is copied. @param {any} owner @param {[string, any][]} entries */
  replace(owner, entries) {
    const changed = entries.filter(([key, value]) => owner[key] !== value);
    const set = (/** @type {any} */ target, /** @type {[string, any]} */ [key, value]) => {
      const old = getOwnPropertyDescriptor(target, key);
      return defineProperty(target, key, old?.get ? { get: () => value } : { value });
    };
    const refused = isModuleNamespaceObject(owner) ? changed : changed.filter((entry) => !set(owner, entry));
    if (refused.length === 0 || typeof owner === "function") return owner;
    const copy = Object.create(getPrototypeOf(owner));
    const values = new Map(refused);
    for (const key of Reflect.ownKeys(owner)) {
      const { enumerable } = getOwnPropertyDescriptor(owner, key) ?? {};
      defineProperty(copy, key, { enumerable, configurable: true, get: () => values.get(/** @type {string} */ (key)) ?? owner[key] });
    }
    return copy;
  }

  /** Gives a public value its name, unless it has one. Returns whether it is watched. @param {any} value @param {string} path */
  named(value, path) {
    const { constants } = this.recorder;
    if (typeof value === "symbol" && !constants.has(value)) constants.set(value, path);
    if (!isObject(value) || isLanguages(value)) return false;
    if (this.replacements.has(value)) return true;
    const name = path.replace(/^lib\./, "");
    /** @type {Describe} */
    const describe = (_, __, isNew) => ({ name, callee: isNew ? `new ${path}` : path });
    const watched = typeof value === "function" ? this.proxy(value, describe) : value;
    this.replacements.set(value, watched).set(watched, watched);
    if (watched !== value || !isPlain(value)) constants.set(value, path).set(watched, path);
    return true;
  }

  /** Returns what stands for a public value. @param {any} value @param {string} path @param {number} depth @returns {any} */
  watch(value, path, depth) {
    if (!this.named(value, path)) return value;
    const watched = this.replacements.get(value);
    if (this.visited.has(value)) return watched;
    this.visited.add(value).add(watched);
    if (depth < MAX_DEPTH) {
      const members = entriesOf(value).filter(([key]) => depth === 1 || !getOwnPropertyDescriptor(value, key)?.get);
      // All are named before any is looked into, so that each gets its shortest name.
      for (const [key, member] of members) this.named(member, pathTo(path, key));
      const owner = this.replace(value, members.map(([key, member]) => [key, this.watch(member, pathTo(path, key), depth + 1)]));
      if (owner !== value) this.replacements.set(value, owner);
    }
    if (typeof value === "function" && isObject(value.prototype)) {
      this.watchPrototypes(value.prototype, true);
      if (value.prototype.constructor === value) defineProperty(value.prototype, "constructor", { value: watched });
    }
    this.watchPrototypes(getPrototypeOf(value));
    return this.replacements.get(value);
  }

  /** @param {any} result */
  watchResult(result) {
    this.watchMethods(result);
    this.watchPrototypes(getPrototypeOf(result));
    if (typeof result !== "function") return result;
    return this.proxy(result, (writer, _, isNew) => {
      const name = this.recorder.objects.get(result)?.kind ?? "";
      return { name, callee: (isNew ? "new " : "") + writer.value(result), receiver: result };
    });
  }

  /** Goes up the chain, as far as a built-in prototype or the parent of a class. @param {any} prototype */
  watchPrototypes(prototype, isPublic = false) {
    const { prototypes } = this.recorder;
    if (!prototype || prototypes.has(prototype) || Object.hasOwn(prototype, "prototype")) return;
    if (isBuiltIn(prototype) && !isPublic) return;
    prototypes.add(prototype);
    this.watchMethods(prototype);
    this.watchPrototypes(getPrototypeOf(prototype));
  }

  /** @param {any} holder an object or a prototype */
  watchMethods(holder) {
    for (const key of Object.getOwnPropertyNames(holder)) {
      if (/^(_|(constructor|prototype|arguments|caller)$)/.test(key)) continue;
      const member = /** @type {any} */ (getOwnPropertyDescriptor(holder, key));
      for (const part of /** @type {const} */ (["value", "get", "set"])) {
        if (typeof member[part] !== "function" || this.proxies.has(member[part])) continue;
        const proxy = this.proxy(member[part], (writer, self) => {
          // A test may have taken the method off its object.
          const receiver = this.recorder.objects.has(holder) ? holder : self;
          const owner = writer.value(receiver);
          const kind = this.recorder.objects.get(receiver)?.kind ?? owner;
          return { name: `${kind}.${key}`, callee: pathTo(owner, key), receiver, form: part === "value" ? undefined : part };
        });
        defineProperty(holder, key, { [part]: proxy });
      }
    }
  }

  /** @param {Function} original @param {Describe} describe */
  proxy(original, describe) {
    const { recorder } = this;
    /** @type {Required<Pick<ProxyHandler<Function>, "apply" | "construct">>} */
    const traps = {
      apply(target, self, args) {
        if (recorder.isInside) return apply(target, self, args);
        return recorder.call(traps.apply, (writer) => describe(writer, self, false), args, () => apply(target, self, args));
      },
      construct(target, args, newTarget) {
        const run = () => construct(target, args, newTarget === proxy ? target : newTarget);
        return recorder.call(traps.construct, (writer) => describe(writer, undefined, true), args, run);
      },
    };
    const proxy = new Proxy(original, traps);
    this.proxies.add(proxy);
    return proxy;
  }
}

/** Is true of error classes, of the language's own classes, and of their instances, such as arrays. @param {any} value */
function isLanguages(value) {
  if (typeof value !== "function") return !isPlain(value) && isBuiltIn(getPrototypeOf(value));
  const isGlobal = getOwnPropertyDescriptor(globalThis, String(value.name))?.value === value;
  return value.prototype instanceof Error || (isGlobal && isNative(value));
}

module.exports = { Library };
