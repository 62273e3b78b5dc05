// Answers zsdl's requests, which are JSON in the frames of runtime/internal/worker.
"use strict";

const { readSync, writeSync } = require("node:fs");
const { explain } = require("./errors");
const { operations } = require("./operations");
const { fromJSON } = require("./values");

const { stringify } = JSON;
const { alloc, from: bufferFrom } = Buffer;
const { Promise, setImmediate } = globalThis;
const { reallyExit } = /** @type {any} */ (process);

/** @typedef {import("./errors").Reply} Reply */

const [REQUESTS, REPLIES, OUTPUT] = process.platform === "win32" ? [0, 1, 2] : [3, 4, 5];
const OUTPUT_MARK = "\x1e\x00zsdl\x00\x1f";

let unread = alloc(0);

/** @param {number} size */
function read(size) {
  if (unread.length < size) {
    const buffer = alloc(size + (16 << 10));
    let filled = unread.copy(buffer);
    while (filled < size) filled += readSync(REQUESTS, buffer, filled, buffer.length - filled, null) || reallyExit(0);
    unread = buffer.subarray(0, filled);
  }
  const taken = unread.subarray(0, size);
  unread = unread.subarray(size);
  return taken;
}

/** @param {Reply} reply */
function send(reply) {
  const frame = bufferFrom(`0000${stringify({ __proto__: null, ...reply })}`);
  frame.writeUInt32LE(frame.length - 4);
  writeSync(OUTPUT, OUTPUT_MARK);
  for (let sent = 0; sent < frame.length; ) sent += writeSync(REPLIES, frame, sent);
}

/** Makes the target's prints wait for the pipe, where Node would queue them without bound. */
function unbufferOutput() {
  const getter = (/** @type {string} */ name) => Object.getOwnPropertyDescriptor(process, name)?.get?.bind(process);
  const streams = { stderr: getter("stderr"), stdout: getter(REPLIES === 1 ? "stderr" : "stdout") };
  for (const [name, stream] of Object.entries(streams)) {
    const get = () => {
      stream?.()._handle?.setBlocking?.(true);
      return stream?.();
    };
    Object.defineProperty(process, name, { get });
  }
}

async function serve() {
  process.execArgv = [];
  unbufferOutput();
  writeSync(REPLIES, alloc(4));
  /** @type {(reply: Reply) => void} */
  let finish = () => {};
  process.on("beforeExit", () => setImmediate(finish, { message: "a promise never settled" }));
  for (let served = 0; ; served++) {
    const request = fromJSON(read(read(4).readUInt32LE()).toString());
    const reply = await new Promise((resolve) => {
      finish = resolve;
      operations[request.op](request).catch(explain).then(resolve);
    });
    // zsdl confirms a failure in a new process, and what follows must not run before that.
    if (request.op.startsWith("expect") && !reply.passed && served > 1) reallyExit(0);
    send(reply);
    // Let the event loop drop what the target has queued.
    if (served % 1024 === 1023) await new Promise((resolve) => setImmediate(resolve));
  }
}

serve();
