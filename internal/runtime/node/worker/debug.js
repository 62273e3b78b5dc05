// Debugging through Node's inspector. See internal/runtime/worker/debug.go.
"use strict";

const inspector = require("node:inspector");
const { pathToFileURL } = require("node:url");
const { runInThisContext } = require("node:vm");

/** @typedef {{path: string, text: string, lines: number[]}} Source */

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

let pausesFirst = false;

/**
 * Opens the inspector, announces it, and waits until a debugger has attached.
 * @param {{host: string, terminal: boolean}} options
 * @param {(endpoint: Record<string, unknown>) => void} announce
 */
function attach({ host, terminal }, announce) {
  // An editor has set its breakpoints by the time that it attaches. A user at a terminal needs a pause to do that.
  pausesFirst = terminal;
  inspector.open(0, host);
  const url = inspector.url();
  if (!url) return announce({ error: `Node could not open its inspector on ${host}` });
  announce({ url, port: Number(new URL(url).port) });
  inspector.waitForDebugger();
}

/** Writes a number as a source map does: the sign in the lowest bit, then five bits to a digit. @param {number} number */
function vlq(number) {
  let digits = "";
  let rest = number < 0 ? 1 - 2 * number : 2 * number;
  for (; rest > 31; rest >>= 5) digits += BASE64[32 | (rest & 31)];
  return digits + BASE64[rest];
}

/** Maps each line of a step to the start of its line in the spec. @param {Source} source */
function sourceMap({ path, text, lines }) {
  let previous = 1;
  const mappings = lines.map((line) => {
    if (line === 0) return "";
    const segment = `AA${vlq(line - previous)}A`;
    previous = line;
    return segment;
  });
  return { version: 3, sources: [pathToFileURL(path).href], sourcesContent: [text], names: [], mappings: mappings.join(";") };
}

/** @type {Map<string, Function>} */
const compiled = new Map();

/**
 * Compiles a plan as a script of its own, since a debugger stops before a script to read its source map.
 * @param {string} code @param {Source} source
 */
function compile(code, source) {
  const map = Buffer.from(JSON.stringify(sourceMap(source))).toString("base64");
  const body = pausesFirst ? code.replace("try {", "try { debugger;") : code;
  const script = `(function ($, $k) { ${body} })\n//# sourceMappingURL=data:application/json;base64,${map}`;
  const made = compiled.get(script) ?? runInThisContext(script, { filename: "<steps>" });
  compiled.set(script, made);
  return made;
}

module.exports = { attach, compile };
