// Stops a reimplementation from loading the original package.
"use strict";

const Module = /** @type {any} */ (require("node:module"));
const { existsSync, realpathSync } = require("node:fs");
const { dirname, join, sep } = require("node:path");
const { fileURLToPath } = require("node:url");
const { Failure, blocked } = require("./errors");

/** @param {string} name @param {string} original */
const isWithin = (name, original) => `${name}/`.replace(/^node:/, "").startsWith(`${original.replace(/^node:/, "")}/`);

/** Whether a file is in a folder, and not in a package that is installed there. @param {string} file @param {string} folder */
const isIn = (file, folder) => file.startsWith(folder + sep) && !file.includes(`${sep}node_modules${sep}`, folder.length);

/** Returns a function that throws if a name, a file or a URL is the original's. @param {string} original @param {string} entry */
function checker(original, entry) {
  /** @type {string[]} */
  const folders = Module.createRequire(entry).resolve.paths(original) ?? [];
  const homes = folders.map((folder) => join(folder, original)).filter((home) => existsSync(home)).map((home) => realpathSync(home));
  // The original may be a link to the very project that holds the clean rooms.
  const rooms = dirname(realpathSync(dirname(entry)));
  const own = homes.some((home) => rooms.startsWith(home + sep)) ? rooms : realpathSync(dirname(entry));
  return (/** @type {string} */ name) => {
    const file = name.startsWith("file:") ? fileURLToPath(name) : name;
    if (!isWithin(name, original) && (isIn(file, own) || !homes.some((home) => isIn(file, home)))) return;
    const failure = new Failure(`the clean room blocks the import of ${file}`);
    blocked.push(failure);
    throw failure;
  };
}

/** Checks the first argument of a method before each call. @param {any} owner @param {string} method @param {(name: string) => void} check */
function precede(owner, method, check) {
  const unguarded = owner[method];
  if (!unguarded) return;
  owner[method] = function (/** @type {unknown[]} */ ...args) {
    check(`${args[0]}`);
    return unguarded.apply(this, args);
  };
}

/** @param {(name: string) => void} check */
function guardImport(check) {
  if (Module.registerHooks) {
    Module.registerHooks({
      resolve(/** @type {string} */ name, /** @type {unknown} */ context, /** @type {Function} */ next) {
        check(name);
        const found = next(name, context);
        check(found.url);
        return found;
      },
    });
    return;
  }
  // Before Node 22.15, no public hook sees the imports of an ES module that is required. The driver exposes the loader for this.
  const internal = (/** @type {string} */ part) => require(`internal/modules/esm/${part}`);
  const maps = internal("module_map");
  precede(internal("resolve"), "defaultResolve", check);
  precede((maps.LoadCache ?? maps).prototype, "get", check);
}

/** Guards each way to load a module: require, getBuiltinModule and import. @param {string} original @param {string} entry the clean room's first file */
function block(original, entry) {
  const check = checker(original, entry);
  const { _load: load } = Module;
  const { getBuiltinModule } = process;
  guardImport(check);
  precede(process, "getBuiltinModule", check);
  Module._load = (/** @type {string} */ name, /** @type {any} */ parent, /** @type {unknown[]} */ ...rest) => {
    // The worker's later parts need Node's own modules, whichever is blocked.
    if (parent?.id === "[eval]") return getBuiltinModule?.(name) ?? load.call(Module, name, parent, ...rest);
    check(name);
    check(resolved(name, parent));
    return load.call(Module, name, parent, ...rest);
  };
}

/** Returns the file that a `require` would load, or else the name. @param {string} name @param {unknown} parent @returns {string} */
function resolved(name, parent) {
  try {
    return Module._resolveFilename(name, parent);
  } catch {
    return name; // Loading it gives the error.
  }
}

module.exports = { block };
