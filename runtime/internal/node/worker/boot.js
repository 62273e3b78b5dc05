// Starts the worker from sources in the environment. Its modules are in no
// cache of Node's, and each takes the globals that it relies on before a target
// can patch them.
"use strict";

const { compileFunction } = require("node:vm");

const PREFIX = "ZSDL_NODE_";

/** @type {Record<string, string>} */
const sources = {};
for (const key of Object.keys(process.env).filter((key) => key.startsWith(PREFIX))) {
  sources[`./${key.slice(PREFIX.length).toLowerCase()}`] = process.env[key] ?? "";
  delete process.env[key];
}

/** @type {Record<string, {exports: unknown}>} */
const parts = {};

/** @param {string} name */
function requirePart(name) {
  if (!name.startsWith("./")) return require(name);
  if (!parts[name]) {
    parts[name] = { exports: {} };
    compileFunction(sources[name], ["module", "require"], { filename: `zsdl-worker/${name}` })(parts[name], requirePart);
  }
  return parts[name].exports;
}

requirePart("./main");
