// Writes this thread's log, which logs.go describes, and thins out the calls of a long loop.
"use strict";

const { closeSync, openSync, writeSync } = require("node:fs");
const { threadId } = require("node:worker_threads");

// A test's first calls of one name and shape are all written. After that, the gaps between written calls keep growing.
const UNTHINNED = 500;
const MAX_REMEMBERED = 20_000;
const MAX_EARLY_REPORTS = 2000;

/** @typedef {{name: string, step: string, shape: string, receiver: string, changes?: boolean, makes?: string, class?: string}} Entry */

class Log {
  /** @param {string} folder */
  constructor(folder) {
    this.path = `${folder}/${Date.now()}-${process.pid}-${threadId}`;
    this.test = "";
    this.calls = 0;
    this.earlyReports = 0;
    /** @type {Record<string, number>} */
    this.skipped = {};
    /** @type {Set<string>} */
    this.written = new Set();
    /** @type {Map<string, number>} */
    this.counts = new Map();
    /** @type {Record<string, string | undefined>} */
    this.reported = {};
    this.append(".env", {});
    process.on("exit", () => this.flush());
  }

  count(reason = "") {
    if (reason) this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
    // Runners kill their workers, so the counts cannot all wait for the exit.
    if (++this.calls === 1 && this.earlyReports++ < MAX_EARLY_REPORTS) Promise.resolve().then(() => this.flush());
    if (this.calls >= 10_000) this.flush();
  }

  /** Writes a step, unless it is a repeat or is thinned out. @param {Entry} entry */
  offer(entry) {
    const standsAlone = !entry.receiver && !entry.makes;
    if (standsAlone && this.written.has(entry.step)) return false;
    for (const remembered of [this.written, this.counts]) if (remembered.size > MAX_REMEMBERED) remembered.clear();
    const test = String(/** @type {any} */ (globalThis).__vitest_worker__?.current?.name ?? this.test);
    const group = `${test}\n${entry.name}\n${entry.shape}`;
    const count = (this.counts.get(group) ?? 0) + 1;
    this.counts.set(group, count);
    if (count % (1 + Math.floor(count / UNTHINNED))) return false;
    if (standsAlone) this.written.add(entry.step);
    this.writeEnvironment();
    this.write({ ...entry, test });
    return true;
  }

  /** Reports the variables that have changed, such as those that a test loads from a file. */
  writeEnvironment() {
    const changed = Object.entries(process.env).filter(([name, text]) => this.reported[name] !== text);
    if (changed.length === 0) return;
    const env = Object.fromEntries(changed);
    Object.assign(this.reported, env);
    this.append(".env", { env });
  }

  /** @param {object} entry */
  write(entry) {
    this.append(".calls", { ...entry, calls: this.calls, skipped: this.skipped });
    this.calls = 0;
    this.skipped = {};
  }

  flush() {
    if (this.calls > 0) this.write({});
  }

  /** @param {string} ending @param {object} entry */
  append(ending, entry) {
    try {
      const file = openSync(this.path + ending, "a", 0o600);
      writeSync(file, JSON.stringify(entry) + "\n");
      closeSync(file);
    } catch {
      // The process has outlived the recording.
    }
  }
}

module.exports = { Log };
