// Node loads this before the program. It watches the library however that is loaded: by require, by import, or by vitest.
"use strict";

const Module = require("node:module");
const vm = require("node:vm");
const { AsyncResource } = require("node:async_hooks");
const { pathToFileURL } = require("node:url");
const { isMainThread, parentPort } = require("node:worker_threads");
const { Recorder } = require("./calls");
const { Library } = require("./library");
const { Log } = require("./log");
const { survey } = require("./survey");
const facade = require("./facade");

/** @typedef {import("./survey").Survey} Survey */

/** @param {Library} library @param {Log} log */
function watchRequire(library, log) {
  const prototype = /** @type {any} */ (Module.prototype);
  const { load } = prototype;
  prototype.load = function (/** @type {string} */ file) {
    load.call(this, file);
    if (library.has(file)) this.exports = library.watchExports(file, this.exports);
    if (/[\\/]mocha[\\/]lib[\\/]runnable\.c?js$/.test(file)) nameMochaTests(this.exports.Runnable ?? this.exports, log);
  };
}

/** @param {Library} library @param {Survey} found */
function watchImport(library, found) {
  if (!Object.values(found.files).some((file) => file.esm)) return;
  Object.defineProperty(globalThis, Symbol.for(facade.WATCH), { value: library.watchExports.bind(library) });
  const { registerHooks } = /** @type {any} */ (Module);
  if (registerHooks) {
    facade.initialize(found);
    registerHooks({ resolve: facade.resolve, load: facade.load });
  } else {
    Module.register(pathToFileURL(require.resolve("./facade")), { data: found });
  }
}

/** Vitest runs each module itself, as a function that is given the object to put its exports on. @param {Library} library */
function watchVitest(library) {
  const { runInThisContext } = vm;
  vm.runInThisContext = (code, options) => {
    const result = runInThisContext(code, options);
    const file = typeof options === "object" ? (options.filename ?? "") : "";
    const parameters = library.has(file) ? /async \(([^)]*)\)/.exec(code)?.[1].split(",") : undefined;
    const place = parameters?.indexOf("__vite_ssr_exports__") ?? -1;
    if (place < 0) return result;
    return async (/** @type {any[]} */ ...args) => {
      await result(...args);
      library.watchExports(file, args[place], true);
    };
  };
}

/** @param {any} Runnable @param {Log} log */
function nameMochaTests(Runnable, log) {
  const { run } = Runnable.prototype;
  Runnable.prototype.run = function (/** @type {any[]} */ ...args) {
    log.test = this.type === "test" ? this.title : "";
    return run.apply(this, args);
  };
}

/** Each test of node:test is an AsyncResource, and runs its body through this method. @param {Log} log */
function nameNodeTests(log) {
  const prototype = /** @type {any} */ (AsyncResource.prototype);
  const { runInAsyncScope } = prototype;
  prototype.runInAsyncScope = function (/** @type {any[]} */ ...args) {
    if (this.constructor.name === "Test" && this.parent) log.test = this.name;
    return runInAsyncScope.apply(this, args);
  };
}

/** @param {string} name @param {string} bases @param {string} folder */
function start(name, bases, folder) {
  const log = new Log(folder);
  const found = survey(name, bases, folder);
  if (found.problem) return log.write({ problem: found.problem });
  const library = new Library(new Recorder(found, log), found);
  nameNodeTests(log);
  watchRequire(library, log);
  watchImport(library, found);
  watchVitest(library);
  if (Module.isBuiltin(name)) {
    library.watchExports(name, require(name));
    Module.syncBuiltinESMExports();
  }
}

const { ZSDL_RECORD_MODULE: name, ZSDL_RECORD_BASES: bases, ZSDL_RECORD_INTO: folder } = process.env;
// The thread that runs import hooks loads this file too. It is the only one that has no port to its parent.
if (name && bases && folder && (isMainThread || parentPort)) start(name, bases, folder);
