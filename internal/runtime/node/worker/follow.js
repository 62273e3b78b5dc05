// Notes the files that the target loads from now on, so that zsdl can run it again when one is saved.
"use strict";

const { Session } = require("node:inspector");
const Module = /** @type {any} */ (require("node:module"));
const { fileURLToPath } = require("node:url");

/** @type {string[]} */
const files = [];

// This sees JSON and addons too, and a file that fails to load.
const { load } = Module.prototype;
Module.prototype.load = function (/** @type {string} */ file) {
  files.push(file);
  return load.call(this, file);
};

/** Only the debugger reports ES modules. @param {{params: {url: string, isModule?: boolean}}} event */
function noteModule({ params: { url, isModule } }) {
  if (isModule && url.startsWith("file:")) files.push(fileURLToPath(url));
}

const session = new Session();
session.connect();
session.on("Debugger.scriptParsed", noteModule);
session.on("Debugger.scriptFailedToParse", noteModule);
session.post("Debugger.enable");
session.post("Debugger.setSkipAllPauses", { skip: true });

/** @param {import("./errors").Reply | null} reply */
const withFiles = (reply) => (files.length > 0 ? { ...reply, files: files.splice(0) } : reply);

module.exports = { withFiles };
