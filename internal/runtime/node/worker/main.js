// Answers zsdl's requests, which are JSON in the frames of internal/runtime/worker.
"use strict";

const { readSync, writeSync } = require("node:fs");
const { describe } = require("./errors");
const { open, prepare } = require("./modules");
const { Run } = require("./plan");
const { lostRejections } = require("./rejections");
const { fromJSON } = require("./values");

const { stringify } = JSON;
const { entries } = Object;
const { alloc, from: bufferFrom } = Buffer;
const { Promise, setImmediate } = globalThis;
const { reallyExit } = /** @type {any} */ (process);

/** @typedef {import("./errors").Reply} Reply */

const [REQUESTS, REPLIES, OUTPUT] = [3, 4, 5];
const OUTPUT_MARK = "\x1e\x00zsdl\x00\x1f";

/** Adds to a reply what the guard has denied, if there is a guard. @type {(reply: Reply | null) => Reply | null} */
let withDenial = (reply) => reply;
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

const readFrame = () => read(read(4).readUInt32LE());

/** @param {Reply | null} reply */
function send(reply) {
  const frame = bufferFrom(`0000${reply && stringify({ __proto__: null, ...reply })}`);
  frame.writeUInt32LE(frame.length - 4);
  for (let sent = 0; sent < frame.length; ) sent += writeSync(REPLIES, frame, sent);
}

/** Makes the target's prints wait for the pipe, where Node would queue them without bound. */
function unbufferOutput() {
  const getter = (/** @type {string} */ name) => Object.getOwnPropertyDescriptor(process, name)?.get?.bind(process);
  const streams = { stderr: getter("stderr"), stdout: getter("stdout") };
  for (const [name, stream] of Object.entries(streams)) {
    const get = () => {
      stream?.()._handle?.setBlocking?.(true);
      return stream?.();
    };
    Object.defineProperty(process, name, { get });
  }
}

/** Returns a function that undoes the change. @param {Record<string, string | null | undefined>} variables */
function setEnvironment(variables) {
  /** @type {typeof variables} */
  const before = {};
  for (const [name, text] of entries(variables)) {
    before[name] = process.env[name];
    if (text == null) delete process.env[name];
    else process.env[name] = text;
  }
  return before;
}

/** Adds the files that the target has loaded to a reply, once zsdl asks for them. @type {(reply: Reply | null) => Reply | null} */
let withFiles = (reply) => reply;

/** @param {any} request @returns {Promise<Reply | null>} */
async function answer(request) {
  if (request.debug) require("./debug").attach(request.debug, send);
  if (request.follow) ({ withFiles } = require("./follow"));
  if (request.load?.traced) require("./coverage").start();
  if (request.load?.folder) process.chdir(request.load.folder);
  if (request.load?.guard) withDenial = require("./guard").enter(request.load.guard);
  if (request.load) return open(request.load);
  const box = await prepare(request);
  if (!box) return { restart: true };
  const before = setEnvironment(request.env ?? {});
  const carryOut = (/** @type {any} */ watch) => new (request.view === "steps" ? require("./steps").Steps : Run)(request, box.exports, watch).carryOut();
  const run = () => (request.wrong ? require("./wrong").carryOut(request.wrong, box.exports, carryOut) : carryOut(undefined));
  const reply = await (request.cover ? require("./explore").explore(request, run) : run());
  setEnvironment(before);
  const warnings = await lostRejections();
  return warnings.length > 0 ? { ...reply, warnings } : reply;
}

async function serve() {
  process.execArgv = [];
  unbufferOutput();
  writeSync(REPLIES, alloc(4));
  /** @type {(reply: Reply | null) => void} */
  let finish = () => {};
  process.on("beforeExit", () => setImmediate(finish, { fault: { cause: "crashed", message: "a promise never settled" } }));
  /** @type {Buffer[]} */
  const held = [];
  for (let served = 0; ; served++) {
    const request = fromJSON((held.shift() ?? readFrame()).toString());
    const answered = await new Promise((resolve) => {
      finish = resolve;
      answer(request).then(resolve, (error) => resolve({ fault: describe(error) }));
    });
    const reply = withFiles(withDenial(answered));
    writeSync(OUTPUT, OUTPUT_MARK);
    send(reply);
    if (reply?.restart) reallyExit(0);
    // zsdl may confirm a failure in a new process. What follows must not run before that, or before an empty frame.
    for (let frame; reply && request.hold && (frame = readFrame()).length > 0; ) held.push(frame);
    // Let the event loop drop what the target has queued.
    if (served % 1024 === 1023) await new Promise((resolve) => setImmediate(resolve));
  }
}

serve();
