// Stops a reimplementation from loading the original package.
"use strict";

const Module = require("node:module");
const { Failure } = require("./errors");

/** @param {string} name @param {string} original */
const isWithin = (name, original) => `${name}/`.replace(/^node:/, "").startsWith(`${original.replace(/^node:/, "")}/`);

/** Guards each way to load a module: require, getBuiltinModule and import. @param {string} original */
function block(original) {
  /** @type {[any, string][]} */
  const loaders = [[Module, "_load"], [process, "getBuiltinModule"]];
  for (const [owner, method] of loaders) {
    const unguarded = owner[method];
    if (!unguarded) continue;
    owner[method] = (/** @type {string} */ name, /** @type {unknown[]} */ ...rest) => {
      if (isWithin(name, original)) throw new Failure(`the clean room blocks the import of ${name}`);
      return unguarded.call(owner, name, ...rest);
    };
  }
  const hooks = `export function resolve(name, context, next) {
    if ((${isWithin})(name, ${JSON.stringify(original)})) throw new Error("the clean room blocks the import of " + name);
    return next(name, context);
  }`;
  Module.register?.(`data:text/javascript,${encodeURIComponent(hooks)}`);
}

module.exports = { block };
