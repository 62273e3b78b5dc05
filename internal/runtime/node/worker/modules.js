// Finds and loads modules.
"use strict";

const Module = require("node:module");
const { existsSync, readFileSync } = require("node:fs");
const { dirname, isAbsolute, join, resolve: resolvePath, sep } = require("node:path");
const { pathToFileURL } = require("node:url");
const { Failure, summary, trace } = require("./errors");

const { chdir } = process;

/** @typedef {{name: string, esm: boolean, bases: string[]}} Source */

/** @param {string} base */
const requireFrom = (base) => Module.createRequire(join(base, "[zsdl]"));

/**
 * Finds a module without running it.
 * @param {Source} source
 * @returns {{base: string, version: unknown} | undefined}
 */
function locate({ name, bases }) {
  if (Module.isBuiltin(name)) return { base: bases[0], version: process.versions.node };
  for (const base of bases) {
    const { resolve } = requireFrom(base);
    const packageName = /^(@[^/]+\/)?[^./\\][^/:]*(?=\/|$)/.exec(name)?.[0];
    const folders = packageName ? (resolve.paths(name) ?? []).map((folder) => join(folder, packageName)) : [];
    const home = folders.find((folder) => existsSync(join(folder, "package.json")));
    if (home) return { base, version: manifestIn(home)?.version };
    try {
      return { base, version: manifestAbove(resolve(name), packageName)?.version };
    } catch (error) {
      if (/** @type {any} */ (error).code !== "MODULE_NOT_FOUND") return { base, version: undefined };
    }
  }
  return undefined;
}

/** @param {string} folder @returns {{name?: string, version?: unknown} | undefined} */
function manifestIn(folder) {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8").replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}

/** @param {string} file @param {string | undefined} packageName @returns {ReturnType<typeof manifestIn>} */
function manifestAbove(file, packageName) {
  const folder = dirname(file);
  if (!packageName || folder === file) return undefined;
  const manifest = manifestIn(folder);
  return manifest?.name === packageName ? manifest : manifestAbove(folder, packageName);
}

/** @param {Source} source @param {string} base */
async function loadFrom({ name, esm }, base) {
  if (!esm) return { exports: requireFrom(base)(name) };
  // import() resolves from the file that it is written in.
  const importer = /** @type {any} */ (new Module(""));
  importer._compile("module.exports = (name) => import(name).then((exports) => ({ exports }))", join(base, "[zsdl]"));
  return importer.exports(isAbsolute(name) ? pathToFileURL(name).href : name);
}

/**
 * Returns the module in a box, since awaiting it would call its `then`.
 * @param {Source} source
 * @returns {Promise<{exports: any}>}
 */
async function load(source) {
  const place = locate(source);
  if (!place) throw new Failure(`the module "${source.name}" was not found`);
  try {
    return await loadFrom(source, place.base);
  } catch (/** @type {any} */ error) {
    const needsImport = /^ERR_(REQUIRE_(ESM|ASYNC_MODULE)|PACKAGE_PATH_NOT_EXPORTED)$/.test(error?.code);
    const hint = needsImport && !source.esm ? "it may be an ES module, which needs esm: true; " : "";
    throw new Failure(hint + summary(error), { trace: trace(error) });
  }
}

/** @type {Source} */
let library;
/** @type {Map<string, {exports: any}>} */
const loaded = new Map();
let inSandbox = "";

/** Answers the first request. @param {Source & {runs: boolean, blocks?: string}} options */
async function open(options) {
  library = options;
  const place = locate(options);
  if (!place) return { missing: true };
  if (options.blocks && options.runs) require("./cleanroom").block(options.blocks, options.name);
  if (options.runs) loaded.set(options.name, await load(options));
  return { found: true, version: place.version };
}

/** Returns a plan's module in a wrapper, and enters its sandbox. Returns nothing if that needs a new process. @param {{module?: string, sandbox?: string}} request */
async function prepare({ module: name = library.name, sandbox }) {
  // Work that was left unfinished in a sandbox must never resume in the
  // project's folder.
  if (inSandbox && !(sandbox && loaded.has(name))) return undefined;
  const box = loaded.get(name) ?? (await load({ ...library, name }));
  loaded.set(name, box);
  if (sandbox) chdir(sandbox);
  inSandbox = sandbox ?? "";
  return box;
}

/** Loads a CommonJS or ES module that steps import. @param {string} name */
const loadOther = (name) => load({ ...library, name, esm: false }).catch(() => load({ ...library, name, esm: true }));

/** Whether a script is a part of the library. @param {string} url */
function isLibrarys(url) {
  const { name } = library;
  if (Module.isBuiltin(name)) return url.replace(/^node:(internal\/)?/, "").startsWith(name.replace("node:", ""));
  if (!/^[./]/.test(name) && !isAbsolute(name)) return url.includes(`/node_modules/${/^(@[^/]+\/)?[^/]+/.exec(name)?.[0]}/`);
  return url === pathToFileURL(requireFrom(locate(library)?.base ?? "").resolve(name)).href;
}

/** @param {string} name */
function sandboxPath(name) {
  const whole = resolvePath(inSandbox, name);
  if (!inSandbox || !(whole + sep).startsWith(inSandbox + sep)) throw new Failure(`"${name}" is not a path inside the sandbox`);
  return whole;
}

module.exports = { isLibrarys, loadOther, open, prepare, sandboxPath };
