// Describes values and exceptions, however they misbehave.
"use strict";

const { inspect, types } = require("node:util");

/** @typedef {Record<string, unknown>} Reply */

/** A step cannot be carried out. This is never the exception that a plan expects. */
class Failure extends Error {
  /** @param {string} message @param {Reply} [details] */
  constructor(message, details) {
    super(message);
    this.details = details;
  }
}

/** The imports that a clean room was refused during this plan. It may have caught them. @type {Failure[]} */
const blocked = [];

/** An exception that follows a blocked import may be that refusal in disguise. @param {any} error */
const unmasked = (error) => (blocked.length === 0 || error instanceof Failure ? error : blocked[0]);

/** Unwinds a plan after its failure has been recorded. */
class Ended extends Failure {
  constructor() {
    super("a check of the steps has failed");
  }
}

/** @type {Record<string, string>} */
const PYTHON_BASES = { IndexError: "LookupError", KeyError: "LookupError", ZeroDivisionError: "ArithmeticError", OverflowError: "ArithmeticError" };

/** An exception that Python would raise for an operation on data. A `raises` must name its exact class. */
class DataError extends Error {
  /** @param {string} name @param {string} message */
  constructor(name, message) {
    super(message);
    this.name = name;
  }

  /** @param {string} name */
  is(name) {
    return [this.name, PYTHON_BASES[this.name], this.name.startsWith("Unicode") && "ValueError", "Exception"].includes(name);
  }
}

/** @param {any} value @param {number} depth @param {number} items */
function show(value, depth, items = 20) {
  try {
    return inspect(value, { depth, breakLength: Infinity, maxArrayLength: items, maxStringLength: 10 * items, compact: 3 }).slice(0, 2000);
  } catch {
    return "<a value that cannot be shown>";
  }
}

/** @param {any} error */
function summary(error) {
  try {
    if (typeof error.message === "string") return `${error.constructor.name || error.name}: ${error.message.slice(0, 2000)}`;
  } catch {
    // It is shown as any other value is.
  }
  return show(error, 1);
}

/** Returns the stack without this file's frames and Node's own. @param {any} error */
function trace(error) {
  if (!types.isNativeError(error) || typeof error.stack !== "string") return "";
  const lines = error.stack.slice(0, 8000).split("\n").filter((line) => !/^ +at .*(\[eval\]|node:internal|zsdl-worker)/.test(line));
  while (/^ +at (async )?(\S*\$parts \()?<steps>/.test(lines.at(-1) ?? "")) lines.pop(); // The top level is the step that failed.
  return lines.some((line) => /^ +at /.test(line)) || error instanceof SyntaxError ? lines.join("\n") : "";
}

/** Whether Node's loader threw a SyntaxError, as opposed to a parser that the library called. @param {any} error */
const isFromLoader = (error) => /^ +at .*node:internal\/modules\//.test(/^ +at (?!.*node:internal\/vm).*/m.exec(error.stack)?.[0] ?? "");

/** Lists an error's classes, then its code. Broken code that has no class of its own gets a name of ours first. @param {any} error */
function classesOf(error) {
  const names = [];
  try {
    if (/^(ERR_)?MODULE_NOT_FOUND$/.test(error.code)) names.push("ModuleNotFound");
    if (error.name === "SyntaxError" && isFromLoader(error)) names.push("ModuleNotLoaded");
    if (/^Class constructor.* without 'new'/.test(error.message)) names.push("ClassCalledWithoutNew");
    if (error.name === "RangeError" && /^Maximum call stack size exceeded/.test(error.message)) names.push("StackOverflow");
    for (let at = Object.getPrototypeOf(error); at; at = Object.getPrototypeOf(at)) names.push(`${at.constructor?.name}`);
    names.push(`${error.name}`);
    if (/^ERR_/.test(error.code)) names.push(`${error.code}`);
  } catch {
    // The thrown value is null, or throws when it is inspected.
  }
  return names;
}

/** Converts an exception to a fault. @param {any} error @returns {Reply} */
function describe(error) {
  if (error instanceof DataError) return { cause: "unbound", message: error.message };
  if (error instanceof Failure) return { cause: "unbound", message: error.message, ...error.details };
  return { cause: "raised", message: `threw ${summary(error)}`, trace: trace(error), classes: classesOf(error) };
}

module.exports = { DataError, Ended, Failure, blocked, classesOf, describe, show, summary, trace, unmasked };
