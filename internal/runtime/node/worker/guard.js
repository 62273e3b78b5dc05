// Watches a confined library from inside, on a system that does not report what
// it denies. Where the system confines nothing, the guard stands alone. It stops
// accidents, and cannot see what an addon does.
//
// Node's permission model would turn off the inspector, and with it coverage, and
// in Node 20 it allows sockets. So this stands in the bindings under Node's own modules.
"use strict";

const fs = require("node:fs");
const { devNull } = require("node:os");
const { basename, dirname, join, resolve, sep } = require("node:path");

/** @typedef {import("./errors").Reply} Reply */

const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND } = fs.constants;
const { closeSync, existsSync, fstatSync, openSync, writeSync } = fs;
const realpath = fs.realpathSync.native;
const host = /** @type {any} */ (process);

const CHANGE = "change a file";
// Any other function that a release of Node adds to its file binding is assumed to change the path in its first argument.
const HARMLESS =
  /^([A-Z]|read(?!FileUtf8)|get|internalModule|legacyMain|[fl]?stat|access|close|exists|realpath|ftruncate|f(data)?sync|write(Buffers?|String)$)/;
const OPENS = ["open", "openFileHandle", "readFileUtf8"];
/** The positions of the paths that a function changes. @type {Record<string, number[]>} */
const PATHS = { rename: [0, 1], link: [0, 1], symlink: [1], copyFile: [1], cpSyncCheckPaths: [1], cpSyncOverrideFile: [1], cpSyncCopyDir: [1] };

/** @typedef {{deed: string, path?: string, update?: boolean}} Attempt */

/** @type {Attempt[]} */
const attempts = [];

/** @param {any} owner @param {string[]} names @param {(name: string, args: any[]) => Attempt | undefined} check */
function watch(owner, names, check) {
  for (const name of names.filter((name) => typeof owner[name] === "function")) {
    const original = owner[name];
    owner[name] = function (/** @type {any[]} */ ...args) {
      const attempt = check(name, args);
      if (!attempt) return Reflect.apply(original, this, args);
      attempts.push(attempt);
      throw Object.assign(new Error(`zsdl does not let a confined library ${attempt.deed}`), { code: "ERR_ACCESS_DENIED" });
    };
  }
}

/** Follows links as far as the path exists. @param {string} path @returns {string} */
function followLinks(path) {
  try {
    return realpath(path);
  } catch {
    return dirname(path) === path ? path : join(followLinks(dirname(path)), basename(path));
  }
}

/** @param {string[]} writable */
function watchFiles(writable) {
  const files = host.binding("fs");
  const changing = Object.keys(files).filter((name) => !HARMLESS.test(name));
  watch(files, changing, (name, args) => {
    if (OPENS.includes(name) && !(args[1] & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC | O_APPEND))) return undefined;
    if (typeof args[0] === "number") return name === "writeFileUtf8" ? undefined : { deed: CHANGE };
    if (args[0] === devNull || (name === "mkdir" && existsSync(args[0]))) return undefined;
    const paths = (PATHS[name] ?? [0]).map((at) => followLinks(resolve(String(args[at]).replace(/^\\\\\?\\/, ""))));
    const path = paths.find((path) => !writable.some((allowed) => (path + sep).startsWith(join(allowed, sep))));
    return path === undefined ? undefined : { deed: CHANGE, path };
  });
}

function watchNetwork() {
  const check = () => ({ deed: "use the network" });
  const sockets = [host.binding("tcp_wrap").TCP, host.binding("pipe_wrap").Pipe, host.binding("udp_wrap").UDP];
  const names = host.binding("cares_wrap");
  for (const owner of [...sockets.map((kind) => kind.prototype), names, names.ChannelWrap.prototype]) {
    const uses = Object.getOwnPropertyNames(owner).filter((name) => /^(bind|connect|send|query|get(addr|name)info|getHostBy)/.test(name));
    watch(owner, uses, check);
  }
  watch(globalThis, ["fetch"], check);
}

/** These escape the guard, so they are denied unless the system confines them. */
function watchProcesses() {
  const check = () => ({ deed: "start or signal a process" });
  watch(host.binding("process_wrap").Process.prototype, ["spawn"], check);
  watch(host.binding("spawn_sync"), ["spawn"], check);
  watch(host, ["_kill", "execve"], check);
  watch(require("node:worker_threads"), ["Worker"], check);
}

/** Returns the descriptors of the regular files that are open for writing. */
function writtenFiles() {
  return Array.from({ length: 256 }, (_, descriptor) => descriptor).filter((descriptor) => {
    try {
      return fstatSync(descriptor).isFile() && writeSync(descriptor, "") === 0;
    } catch {
      return false;
    }
  });
}

/** Revokes a file that an addon opened for writing while the library loaded. @param {number} descriptor */
function cutOff(descriptor) {
  closeSync(descriptor);
  // Keep the descriptor in use, so that its number does not go to another file.
  while (openSync(devNull, "r") < descriptor);
  attempts.push({ deed: CHANGE, update: true });
}

/**
 * Lasts from before the library loads until the process ends. Returns the function that
 * adds to a reply what was denied since the last. The first reply is the one to loading.
 * @param {{writable: string[], alone: boolean}} rules
 * @returns {(reply: Reply | null) => Reply | null}
 */
function enter({ writable, alone }) {
  const known = writtenFiles();
  // What the library opens through Node has been judged already.
  const files = host.binding("fs");
  const { open } = files;
  files.open = (/** @type {any[]} */ ...args) => {
    const descriptor = Reflect.apply(open, files, args);
    if (isLoading) known.push(descriptor);
    return descriptor;
  };
  let isLoading = true;
  watchFiles(writable);
  watchNetwork();
  if (alone) watchProcesses();
  require("node:module").syncBuiltinESMExports();
  return (reply) => {
    if (isLoading && alone) {
      for (const descriptor of writtenFiles()) if (!known.includes(descriptor)) cutOff(descriptor);
    }
    isLoading = false;
    return attempts.length > 0 ? { ...reply, denied: attempts.splice(0).pop() } : reply;
  };
}

module.exports = { enter };
