// Keeps generated arguments from doing harm. It stops accidents, and is no
// defence against a hostile library.
//
// Node's permission model would turn off the inspector, and with it coverage, and
// in Node 20 it allows sockets. So this stands in the bindings under Node's own
// modules, where it also holds for a function that a library took while it loaded.
"use strict";

const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND } = require("node:fs").constants;

const host = /** @type {any} */ (process);
// Whatever else a release of Node adds to its file binding is denied.
const HARMLESS = /^([A-Z]|read|get|internalModule|legacyMain|[fl]?stat|access|close|exists|realpath|write(Buffers?|String)$)/;

/** @type {string[]} */
const attempts = [];

/** @param {any} owner @param {string[]} names @param {string} deed @param {(...args: any[]) => boolean} [isAllowed] */
function deny(owner, names, deed, isAllowed = () => false) {
  for (const name of names.filter((name) => typeof owner[name] === "function")) {
    const original = owner[name];
    owner[name] = function (/** @type {any[]} */ ...args) {
      if (isAllowed(...args)) return Reflect.apply(original, this, args);
      attempts.push(deed);
      throw Object.assign(new Error(`zsdl does not let a generated call ${deed}`), { code: "ERR_ACCESS_DENIED" });
    };
  }
}

/** Lasts as long as the process. @param {string} folder */
function enter(folder) {
  process.chdir(folder);
  const files = host.binding("fs");
  const opens = ["open", "openFileHandle", "readFileUtf8"];
  deny(files, opens, "change a file", (_path, flags) => !(flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC | O_APPEND)));
  deny(files, Object.keys(files).filter((name) => !HARMLESS.test(name) && !opens.includes(name)), "change a file");

  const starting = "start or signal a process";
  deny(host.binding("process_wrap").Process.prototype, ["spawn"], starting);
  deny(host.binding("spawn_sync"), ["spawn"], starting);
  deny(host, ["_kill", "execve"], starting);
  deny(require("node:worker_threads"), ["Worker"], starting);

  const sockets = [host.binding("tcp_wrap").TCP, host.binding("pipe_wrap").Pipe, host.binding("udp_wrap").UDP];
  const names = host.binding("cares_wrap");
  for (const owner of [...sockets.map((kind) => kind.prototype), names, names.ChannelWrap.prototype]) {
    const uses = Object.getOwnPropertyNames(owner).filter((name) => /^(bind|connect|send|query|get(addr|name)info|getHostBy)/.test(name));
    deny(owner, uses, "use the network");
  }
  deny(globalThis, ["fetch"], "use the network");
  require("node:module").syncBuiltinESMExports();
}

module.exports = { enter, attempts };
