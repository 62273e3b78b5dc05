// Watches the side effects of steps: warnings, and whether the library's code ran.
"use strict";

const { format } = require("node:util");
const { isLibrarys } = require("./modules");

/** Collects what process.emitWarning and console.warn are given, until it is stopped. */
function listen() {
  const [{ emitWarning }, { warn }] = [process, console];
  /** @type {Error[]} */
  const warnings = [];
  const note = (/** @type {any} */ warning, /** @type {any} */ type) => {
    const name = (typeof type === "string" ? type : type?.type) ?? "Warning";
    warnings.push(warning instanceof Error ? warning : Object.assign(new Error(warning), { name }));
  };
  process.emitWarning = note;
  console.warn = (...parts) => note(format(...parts), undefined);
  return { warnings, stop: () => Object.assign(process, { emitWarning }) && Object.assign(console, { warn }) };
}

/** Starts counting calls. Returns a function that stops, and says whether any call was to the library's code. */
function watchLibrary() {
  const session = new (require("node:inspector").Session)();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true });
  return () => {
    let hasRun = false;
    session.post("Profiler.takePreciseCoverage", (_error, { result }) => {
      hasRun = result.some(({ url, functions }) => isLibrarys(url) && functions.some(({ ranges }) => ranges[0].count > 0));
    });
    session.disconnect();
    return hasRun;
  };
}

module.exports = { listen, watchLibrary };
