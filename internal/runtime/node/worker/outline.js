// Follows a route through a module and describes its end; see internal/lang/outline.
// It reads prototypes and source text, and never calls a function or a class.
"use strict";

const { builtinModules, isBuiltin } = require("node:module");
const { readFileSync, readdirSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { fileURLToPath } = require("node:url");
const { inspect, types } = require("node:util");
const { isConstructor, namesOf } = require("./names");
const { isClass, parametersOf, sourceOf } = require("./symbols");

const UNKNOWN = Symbol("unknown");
const ACCESSOR = Symbol("accessor");

/** Stands for an object of a class that is never called. */
class Instance {
  /** @param {any} kind */
  constructor(kind) {
    this.kind = kind;
  }
}

/** Runs a getter only if it does no more than re-export, or is Node's own. @param {any} owner @param {string} name @param {boolean} builtin */
function member(owner, name, builtin) {
  const holder = owner instanceof Instance ? owner.kind.prototype : owner;
  try {
    for (let at = holder; at != null && !types.isProxy(at); at = Object.getPrototypeOf(at)) {
      const found = Object.getOwnPropertyDescriptor(at, name);
      if (!found) continue;
      if (!found.get) return found.value;
      const forwards = /^[^(]*\(\)\s*(=>|\{\s*return)\s*[\w$.[\]"']+;?\s*\}?$/.test(sourceOf(found.get));
      return holder === owner && (builtin || forwards) ? owner[name] : ACCESSOR;
    }
  } catch {
    return ACCESSOR;
  }
  return UNKNOWN;
}

const isError = (/** @type {any} */ value) => value === Error || (typeof value === "function" && value.prototype instanceof Error);

/** @param {string} name @param {any} value */
function summarise(name, value) {
  if (["boolean", "number", "string"].includes(typeof value)) return { name, kind: "value", doc: `= ${inspect(value).slice(0, 400)}` };
  if (typeof value !== "function") return { name, kind: value === ACCESSOR ? "property" : "value" };
  const kind = isError(value) ? "exception" : isClass(name, value) ? "class" : "function";
  const parameters = parametersOf(value);
  if (parameters.length === 0 && /\barguments\b|\[native code\]/.test(sourceOf(value))) parameters.push("...args");
  return { name, kind, parameters, code: (typeof value.name === "string" && value.name) || name };
}

/** A member that is its owner under another name counts as borrowed. @param {any} owner @param {string} name @param {boolean} builtin */
const originOf = (owner, name, builtin) =>
  owner instanceof Instance ? { homes: homesOf(owner.kind, name) } : { isBorrowed: member(owner, name, builtin) === owner };

/** Names the classes that have a method, from the one that defines it down. @param {any} kind @param {string} name @returns {string[]} */
function homesOf(kind, name) {
  if (typeof kind !== "function" || !(name in Object(kind.prototype))) return [];
  return Object.hasOwn(kind.prototype, name) ? [kind.name] : [...homesOf(Object.getPrototypeOf(kind.prototype)?.constructor, name), kind.name];
}

/** Returns the properties that a class's source gives its objects. @param {any} kind @returns {string[]} */
function fieldsOf(kind) {
  if (typeof kind !== "function") return [];
  const matches = sourceOf(kind).matchAll(/\bthis\.([\w$]+)\s*=[^=]|^(?:\t| {2,4})([\w$]+)\s*(?:;|=[^=])/gm);
  return [...[...matches].map((match) => match[1] ?? match[2]), ...fieldsOf(Object.getPrototypeOf(kind))];
}

/** @param {any} value @param {boolean} builtin */
function members(value, builtin) {
  if (value == null || typeof value === "symbol" || types.isProxy(value)) return {};
  const isInstance = value instanceof Instance;
  const own = isInstance ? [...namesOf(value.kind.prototype), ...fieldsOf(value.kind)] : namesOf(Object(value));
  const unlisted = typeof value === "function" ? /^(_|(prototype|length|name|arguments|caller)$)/ : /^(_|\d|constructor$|module\.exports$)/;
  const names = [...new Set(own)].sort();
  const inherited = [Object.prototype, Function.prototype].flatMap((prototype) => Object.getOwnPropertyNames(prototype));
  return {
    members: names
      .filter((name) => !unlisted.test(name))
      .map((name) => ({ ...summarise(name, member(value, name, builtin)), ...originOf(value, name, builtin) })),
    hidden: [...names.filter((name) => unlisted.test(name)), ...inherited],
    certainty: isInstance ? "likely" : "closed",
  };
}

/** Asks V8 where a function is, and reads the comment above it. @param {any} value */
function location(value) {
  if (typeof value !== "function") return {};
  const global = /** @type {any} */ (globalThis);
  try {
    const session = /** @type {any} */ (new (require("node:inspector").Session)());
    /** In its own thread, a session answers at once. @param {string} method @param {object} params */
    const ask = (method, params) => {
      /** @type {any} */
      let answer;
      session.post(method, params, (/** @type {unknown} */ _, /** @type {unknown} */ result) => (answer = result));
      return answer;
    };
    const urls = new Map();
    session.connect();
    session.on("Debugger.scriptParsed", (/** @type {any} */ { params }) => urls.set(params.scriptId, params.url));
    ask("Debugger.enable", {});
    global.zsdlSubject = value;
    const { objectId } = ask("Runtime.evaluate", { expression: "zsdlSubject" }).result;
    const { internalProperties } = ask("Runtime.getProperties", { objectId, ownProperties: true });
    session.disconnect();
    const place = internalProperties.find((/** @type {any} */ { name }) => name === "[[FunctionLocation]]").value.value;
    const file = fileURLToPath(urls.get(place.scriptId));
    return { file, line: place.lineNumber + 1, doc: commentAbove(readFileSync(file, "utf8").split("\n", place.lineNumber)) };
  } catch {
    return {}; // It is native, or one of Node's own.
  } finally {
    delete global.zsdlSubject;
  }
}

/** @param {string[]} lines */
function commentAbove(lines) {
  const text = lines.slice(-100).join("\n").trimEnd();
  const comment = text.endsWith("*/") ? text.slice(text.lastIndexOf("/*"), -2) : "";
  return comment.replace(/^[ \t]*\/?\*+ ?/gm, "").trim();
}

/** @param {any} library @param {boolean} builtin */
function exceptions(library, builtin) {
  /** @param {any} owner @param {boolean} trusted */
  const classesOf = (owner, trusted) =>
    namesOf(Object(owner)).flatMap((name) => (isError(member(owner, name, trusted)) ? [{ name, kind: "exception" }] : []));
  return { members: [...classesOf(library, builtin), ...classesOf(globalThis, false)], certainty: "likely" };
}

/** @param {string} folder @returns {string[]} */
function packagesIn(folder) {
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    return names.flatMap((name) => (name.startsWith("@") ? packagesIn(join(folder, name)).map((inner) => `${name}/${inner}`) : name));
  } catch {
    return [];
  }
}

/** @param {string} folder @returns {string[]} */
const packagesAbove = (folder) => [...packagesIn(join(folder, "node_modules")), ...(dirname(folder) === folder ? [] : packagesAbove(dirname(folder)))];

/** @param {any} library @param {string[]} route @param {string} module */
function outline(library, route, module) {
  const builtin = isBuiltin(module);
  if (route[0] === "@exceptions") return exceptions(library, builtin);
  if (route[0] === "@modules") {
    const names = [...packagesAbove(process.cwd()), ...builtinModules.filter((name) => !name.startsWith("_"))];
    return { members: [...new Set(names)].map((name) => ({ name, kind: "module" })) };
  }
  let [value, name] = [library, module];
  for (const step of route) {
    if (step === "@host") value = globalThis;
    else if (step !== "()") [value, name] = [member(value, step, builtin), step];
    else {
      if (types.isModuleNamespaceObject(value)) value = /** @type {any} */ (value).default;
      value = isConstructor(value) && isClass(value.name, value) ? new Instance(value) : UNKNOWN;
    }
    if (value === UNKNOWN) return null;
  }
  if (value instanceof Instance) name = value.kind.name;
  return { ...summarise(name, value), ...location(value), ...members(value, builtin) };
}

module.exports = { outline };
