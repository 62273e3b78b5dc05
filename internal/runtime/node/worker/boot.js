// Starts the worker from sources in the environment. Its modules are in no
// cache of Node's, and each takes the globals that it relies on before a target
// can patch them.
"use strict";

const load = require;
const { compileFunction } = load("node:vm");

const PREFIX = "ZSDL_NODE_";

// Windows hands us only three streams, and Node cannot move them. It can hand a child more.
if (process.platform === "win32" && !process.env[`${PREFIX}CHILD`]) {
  const { status } = load("node:child_process").spawnSync(process.execPath, process.execArgv, {
    stdio: ["ignore", 2, 2, 0, 1, 2],
    env: { ...process.env, [`${PREFIX}CHILD`]: "1" },
  });
  process.exit(status ?? 1);
}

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
  if (!name.startsWith("./")) return load(name);
  if (!parts[name]) {
    parts[name] = { exports: {} };
    compileFunction(sources[name], ["module", "require"], { filename: `zsdl-worker/${name}` })(parts[name], requirePart);
  }
  return parts[name].exports;
}

// `node -e` makes globals of its built-in modules and of a module's own names. A plain script has none of them.
// It sets `module` again once this script has ended.
process.nextTick(() => {
  const globals = /** @type {any} */ (globalThis);
  // Reading the global `crypto` to see which it is would load Web Crypto, which takes longer than all of this worker.
  const own = "SubtleCrypto" in globals ? ["console", "process", "crypto"] : ["console", "process"];
  for (const name of [...load("node:module").builtinModules, "require", "exports", "__filename", "__dirname"]) {
    if (!own.includes(name)) delete globals[name];
  }
  requirePart("./main");
});
