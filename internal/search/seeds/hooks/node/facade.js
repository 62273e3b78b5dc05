// Import hooks. The exports of an ES module cannot be replaced, so importers outside the library get a module
// that exports the watched functions in their place. The library's own imports are left alone.
"use strict";

const { fileURLToPath } = require("node:url");

const WATCH = "zsdl.watchExports";
const MARK = "?zsdl-facade";

/** @type {import("./survey").Survey["files"]} */
let files = {};

/** @param {import("./survey").Survey} found */
function initialize(found) {
  files = found.files;
}

const fileAt = (/** @type {string | undefined} */ url) => (url?.startsWith("file:") ? files[fileURLToPath(url)] : undefined);

/** The next hook gives a promise under `register`, and a plain result under `registerHooks`. @param {string} specifier @param {any} context @param {Function} next */
function resolve(specifier, context, next) {
  const redirect = (/** @type {any} */ resolved) => {
    const file = fileAt(resolved.url);
    const isImport = [...context.conditions].includes("import") && !/[?#]/.test(resolved.url);
    const isWatched = isImport && file?.esm && Object.keys(file.paths).length > 0 && context.parentURL && !fileAt(context.parentURL);
    return isWatched ? { ...resolved, url: resolved.url + MARK } : resolved;
  };
  const resolved = next(specifier, context);
  return resolved.then ? resolved.then(redirect) : redirect(resolved);
}

/** @param {string} url @param {any} context @param {Function} next */
function load(url, context, next) {
  const file = url.endsWith(MARK) ? fileAt(url) : undefined;
  if (!file) return next(url, context);
  const quote = JSON.stringify;
  const real = quote(url.slice(0, -MARK.length));
  const lines = [
    `import * as real from ${real};`,
    `export * from ${real};`,
    `const watched = globalThis[Symbol.for(${quote(WATCH)})](${quote(fileURLToPath(url))}, real);`,
    ...Object.keys(file.paths).map((key, i) => `const export${i} = watched[${quote(key)}]; export { export${i} as ${quote(key)} };`),
    file.hasDefault && !("default" in file.paths) ? `export { default } from ${real};` : "",
  ];
  return { format: "module", source: lines.join("\n"), shortCircuit: true };
}

module.exports = { WATCH, initialize, load, resolve };
