// Finds the library's files, and which of their exports are its public names, since tests often load an inner file.
// That takes loading the library, so it is done once, in a process of its own.
"use strict";

const Module = require("node:module");
const { spawnSync } = require("node:child_process");
const { existsSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const { isAbsolute, join } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { isModuleNamespaceObject } = require("node:util").types;

/**
 * A file's `paths` has the way from `lib` to each public export. The key "" stands for all of `module.exports`.
 * @typedef {{esm: boolean, hasDefault: boolean, paths: Record<string, string>}} File
 * @typedef {{files: Record<string, File>, problem?: string}} Survey
 */

const isObject = (/** @type {any} */ value) => Object(value) === value;

/** @param {string} owner @param {string} key */
const pathTo = (owner, key) => (/^[A-Za-z_]\w*$/.test(key) ? `${owner}.${key}` : `${owner}[${JSON.stringify(key)}]`);

/** Lists the public properties that can be read. @param {any} owner @returns {[string, any][]} */
function entriesOf(owner) {
  return (isObject(owner) ? Object.getOwnPropertyNames(owner) : []).flatMap((key) => {
    try {
      const isHidden = /^(_|(constructor|prototype|arguments|caller|module\.exports)$)/.test(key);
      return isHidden ? [] : [/** @type {[string, any]} */ ([key, owner[key]])];
    } catch {
      return []; // A getter that throws exports nothing.
    }
  });
}

/** @param {string} name @param {string} bases the folders to look from, one a line @param {string} folder @returns {Survey} */
function survey(name, bases, folder) {
  if (Module.isBuiltin(name)) return { files: { [name]: { esm: false, hasDefault: false, paths: { "": "lib" } } } };
  const saved = join(folder, "survey.json");
  if (!existsSync(saved)) {
    const env = { ...process.env, ZSDL_RECORD_INTO: "" };
    const program = "require(process.argv[1]).save(...process.argv.slice(2))";
    spawnSync(process.execPath, ["--eval", program, __filename, name, bases, saved], { env, stdio: "ignore", timeout: 60_000 });
  }
  return existsSync(saved) ? JSON.parse(readFileSync(saved, "utf8")) : { files: {}, problem: "it did not finish loading" };
}

/** Loads the library both ways, since a package may have other files for each. @param {string} name @param {string} base */
async function loadEverything(name, base) {
  const from = join(base, "[zsdl]");
  // import() resolves from the file that it is written in.
  const importer = /** @type {any} */ (new Module(""));
  importer._compile("module.exports = (name) => import(name).then((exports) => ({ exports }))", from);
  const session = new (require("node:inspector").Session)();
  /** @type {Set<string>} */
  const moduleURLs = new Set();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => params.isModule && params.url.startsWith("file:") && moduleURLs.add(params.url));

  const attempts = await Promise.allSettled([
    (async () => ({ exports: Module.createRequire(from)(name) }))(),
    importer.exports(isAbsolute(name) ? pathToFileURL(name).href : name),
  ]);
  const roots = attempts.flatMap((attempt) => (attempt.status === "fulfilled" ? [attempt.value.exports] : []));
  if (attempts[0].status === "rejected" && roots.length === 0) throw attempts[0].reason;

  session.post("Debugger.enable"); // It reports every script that has been loaded.
  session.disconnect();
  const files = new Map(Object.entries(require.cache).map(([file, loaded]) => [file, loaded?.exports]));
  for (const url of moduleURLs) files.set(fileURLToPath(url), (await importer.exports(url).catch(() => ({}))).exports);
  return { roots, files };
}

/** @param {string} name @param {string} base @returns {Promise<Survey>} */
async function look(name, base) {
  const { roots, files } = await loadEverything(name, base);
  // Steps take a default export for the library itself, but a name of its own reads better.
  const mains = roots.flatMap((root) => (isModuleNamespaceObject(root) || root?.__esModule ? [root, root.default] : [root]));
  /** @type {Map<any, string>} */
  const paths = new Map();
  for (const [key, value] of mains.flatMap(entriesOf)) {
    if (key !== "default" && (isObject(value) || typeof value === "symbol") && !paths.has(value)) paths.set(value, pathTo("lib", key));
  }
  for (const main of mains) if (isObject(main) && (typeof main !== "function" || !paths.has(main))) paths.set(main, "lib");

  /** @type {Survey} */
  const found = { files: {} };
  for (const [file, exports] of files) {
    const esm = isModuleNamespaceObject(exports);
    /** @type {[string, any][]} */
    const offered = esm ? entriesOf(exports) : [["", exports], ...entriesOf(exports)];
    const known = offered.flatMap(([key, value]) => (paths.has(value) ? [[key, paths.get(value)]] : []));
    found.files[file] = { esm, hasDefault: esm && "default" in exports, paths: Object.fromEntries(known) };
  }
  return found;
}

/** Is all that the process of its own does. @param {string} name @param {string} bases @param {string} saved */
async function save(name, bases, saved) {
  const [first, ...others] = bases.split("\n");
  let looking = look(name, first);
  for (const base of others) looking = looking.catch((error) => (error?.code === "MODULE_NOT_FOUND" ? look(name, base) : Promise.reject(error)));
  const found = await looking.catch((error) => ({ files: {}, problem: String(error?.message).split("\n")[0] }));
  // Several test processes may be doing this at once.
  writeFileSync(`${saved}.${process.pid}`, JSON.stringify(found));
  renameSync(`${saved}.${process.pid}`, saved);
  process.exit(0);
}

module.exports = { entriesOf, isObject, pathTo, save, survey };
