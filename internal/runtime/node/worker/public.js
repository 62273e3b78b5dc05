// Gives a function that is called its public name, which is the one that internal/lang/outline lists.
"use strict";

const { types } = require("node:util");

const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf } = Object;

const isObject = (/** @type {any} */ value) => Object(value) === value;
const isHidden = (/** @type {string} */ name) => /^(_|(constructor|prototype|length|name|arguments|caller|module\.exports)$)/.test(name);

/** Whether a prototype is one of the language's own, such as that of arrays or iterators. @param {any} holder */
function isBuiltIn(holder) {
  const maker = getOwnPropertyDescriptor(holder, "constructor")?.value;
  if (typeof maker !== "function") return /Iterator|Generator/.test(getOwnPropertyDescriptor(holder, Symbol.toStringTag)?.value ?? "");
  return maker === Buffer || (/\[native code\]/.test(Function.prototype.toString.call(maker)) && (maker.name in globalThis || maker.name === "TypedArray"));
}

/** @param {any} owner @param {boolean} readsGetters @returns {[string, any][]} */
function functionsOf(owner, readsGetters) {
  return getOwnPropertyNames(owner).flatMap((name) => {
    try {
      const found = isHidden(name) ? undefined : readsGetters ? owner[name] : getOwnPropertyDescriptor(owner, name)?.value;
      return typeof found === "function" && !(found.prototype instanceof Error) ? [/** @type {[string, any]} */ ([name, found])] : [];
    } catch {
      return []; // A getter that throws exports nothing.
    }
  });
}

class Public {
  /** @param {any} library @param {string} self */
  constructor(library, self) {
    /** @type {Map<string, Function>} */
    this.functions = new Map();
    /** The first name of each function, and of each class's prototype. @type {Map<any, string>} */
    this.names = new Map();
    /** The function that gave each object. @type {WeakMap<object, string>} */
    this.makers = new WeakMap();
    const main = types.isModuleNamespaceObject(library) ? /** @type {any} */ (library).default : library;
    const roots = [...new Set([library, main, main?.default])].filter(isObject);
    this.self = self;
    for (const root of roots) {
      for (const [name, found] of functionsOf(root, true)) if (name !== "default" && !roots.includes(found)) this.add(name, found);
    }
    for (const root of roots) if (typeof root === "function") this.add(self, root);
    for (const [name, found] of [...this.functions]) {
      const { prototype } = found;
      if (!isObject(prototype) || this.names.has(prototype) || isBuiltIn(prototype)) continue;
      this.names.set(prototype, name);
      const statics = /^[A-Z]/.test(name) && name !== self ? functionsOf(found, false) : [];
      for (const [method, member] of [...functionsOf(prototype, false), ...statics]) this.add(`${name}.${method}`, member);
    }
  }

  /** @param {string} name @param {Function} found */
  add(name, found) {
    if (!this.functions.has(name)) this.functions.set(name, found);
    if (!this.names.has(found)) this.names.set(found, name);
  }

  /** @param {Function} callee @param {any} owner @param {string | undefined} last @param {string[] | undefined} path from the library */
  name(callee, owner, last, path) {
    const steps = path?.filter((step, i) => i > 1 || step !== "default");
    if (steps?.length === 0) return this.self;
    const spelt = steps?.join(".");
    if (spelt && this.functions.has(spelt)) return spelt;
    if (this.names.has(callee) || !last) return this.names.get(callee) ?? (this.makers.has(callee) ? `${this.makers.get(callee)}()` : undefined);
    let holder = isObject(owner) ? owner : null;
    while (holder && !getOwnPropertyDescriptor(holder, last)) holder = getPrototypeOf(holder);
    if (!holder || isHidden(last) || isBuiltIn(holder)) return undefined;
    if (steps) return steps.some(isHidden) ? undefined : spelt;
    const kind = this.names.get(getPrototypeOf(owner));
    return kind ? `${kind}.${last}` : this.makers.has(owner) ? `${this.makers.get(owner)}().${last}` : undefined;
  }
}

module.exports = { Public, isObject };
