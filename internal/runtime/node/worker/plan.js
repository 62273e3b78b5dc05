// Runs a plan, which zsdl has written as JavaScript; see internal/runtime/node/lower.go.
"use strict";

const { types } = require("node:util");
const { compileFunction } = require("node:vm");
const { Ended, Failure, blocked, classesOf, describe, summary, unmasked } = require("./errors");
const { Reference, hasClass, isConstructor } = require("./names");
const { returned } = require("./rejections");
const { compare, see, seeReturned } = require("./values");

const { apply, construct } = Reflect;
const { fromEntries, keys } = Object;

/**
 * @typedef {import("./errors").Reply} Reply
 * @typedef {[string, any][] | undefined} Keywords
 * @typedef {[name: string, text: string, written: string]} Expected
 */

const MOST_COMPILED = 2000;
/** @type {Map<string, Function>} */
const compiled = new Map();

/** @param {string} code */
function compile(code) {
  if (compiled.size === MOST_COMPILED) compiled.clear();
  const made = compiled.get(code) ?? compileFunction(code, ["$", "$k"], { filename: "<steps>" });
  compiled.set(code, made);
  return made;
}

/** The object that one plan's code calls $. */
class Run {
  /** @param {any} request @param {any} library @param {any} watch the hook by which a wrong library answers; see wrong.js */
  constructor(request, library, watch) {
    this.request = request;
    this.library = library;
    this.watch = watch;
    /** @type {Record<string, any>} */
    this.reply = {};
    this.hasFailed = false;
    /** The latest exception, and the innermost line that it came through. @type {[any, number] | undefined} */
    this.blamed = undefined;
    /** A property that was read, and is not there. @type {string | undefined} */
    this.absent = undefined;
  }

  /** @returns {Promise<Reply | null>} */
  async carryOut() {
    const { code, consts, source } = this.request;
    blocked.length = 0;
    const parts = (source ? require("./debug").compile(code, source) : compile(code))(this, consts);
    for (let i = 0; i < parts.length; i++) {
      try {
        await this.finish(parts[i]());
      } catch (error) {
        this.fault(error, { line: this.blamed?.[1] });
      }
    }
    this.conclude();
    return keys(this.reply).length > 0 ? this.reply : null;
  }

  /** @param {Promise<void>} part @returns {Promise<unknown>} */
  finish(part) {
    return part;
  }

  conclude() {}

  /** Records each exception as it leaves a function of the plan. @param {any} error @param {number} line */
  blame(error, line) {
    if (!this.blamed || this.blamed[0] !== error) this.blamed = [error, line];
    return error;
  }

  /** Records the exception that ended the plan, unless something else has ended it already. @param {any} error @param {Reply} details */
  fault(error, details) {
    if (!this.hasFailed) this.fail({ fault: { ...describe(unmasked(error)), ...details } });
  }

  /** @param {Reply} account */
  fail(account) {
    this.hasFailed = true;
    this.reply = { ...this.reply, ...account };
  }

  /** @param {number} step @param {Reply} sighting */
  sight(step, sighting) {
    this.reply.sightings = [...(this.reply.sightings ?? []), { step, ...sighting }];
  }

  /** @param {number} step @param {() => Reply[]} values @returns {never} */
  stop(step, values) {
    if (!this.hasFailed) {
      this.sight(step, { values: values() });
      this.fail({});
    }
    throw new Ended();
  }

  /** @param {any} value @returns {Reply} */
  see(value) {
    return see(value, this.request.view);
  }

  /** @param {number} step @param {any[]} values */
  observe(step, values) {
    this.sight(step, { values: values.map((value) => this.see(value)) });
  }

  /** @param {number} step @param {any[]} values */
  compare(step, values) {
    const sighting = compare(values[0], values[1], this.request.view, this.absent);
    if (sighting) this.sight(step, sighting);
  }

  /** @param {number} step @param {any} value */
  returned(step, value) {
    this.stop(step, () => [seeReturned(value, this.request.view)]);
  }

  /** @param {any} error @param {Expected} expected @param {any} given what the first name of the class is bound to */
  matches(error, expected, given) {
    const has_class = !(error instanceof Failure) && hasClass(error, expected[0], this.library, given);
    return { has_class, has_text: has_class && `${error.message}`.includes(expected[1]) };
  }

  /** Returns the exception if the step expects it, and otherwise ends the plan. @param {number} step @param {any} error @param {Expected} expected @param {any} given */
  caught(step, error, expected, given) {
    if (blocked.length > 0 || !this.matches(error, expected, given).has_text) this.caughtEarly(step, error, expected, given);
    this.blamed = undefined;
    // Unless it is of the very class that was named, the judge decides whether it is a rejection. Once is enough in a loop.
    const classes = classesOf(error);
    const isSame = (/** @type {any} */ seen) => seen.step === step && `${seen.raised?.classes}` === `${classes}`;
    if ((classes[0] !== expected[0] || error.code) && !this.reply.sightings?.some(isSame)) {
      this.sight(step, { equal: true, values: [{}], raised: { cause: "raised", message: `threw ${summary(error)}`, classes } });
    }
    return error;
  }

  /** Ends the plan, and leaves the exception to the judge. @param {number} step @param {any} error @param {Expected} expected @param {any} given */
  caughtEarly(step, error, expected, given) {
    this.fault(error, { step, ...this.matches(error, expected, given) });
    throw new Ended();
  }

  whole() {
    return this.library;
  }

  /** @param {string} name */
  helper(name) {
    return require("./helpers").helpers[name];
  }

  /** @param {any} owner @param {string[]} path */
  member(owner, path) {
    return new Reference(owner, path);
  }

  /** @param {any} owner @param {string[]} path */
  get(owner, path) {
    const reference = new Reference(owner, path);
    if (reference.value === undefined && !reference.exists()) this.absent = path.map(String).join(".");
    return reference.value;
  }

  /** Keywords become a last argument. @param {any} _callee @param {any[]} args @param {Keywords} keywords */
  argumentsFor(_callee, args, keywords) {
    return keywords?.length ? [...args, fromEntries(keywords)] : args;
  }

  /** @param {Reference} reference @param {any[]} args @param {Keywords} [keywords] @returns {any} */
  call(reference, args, keywords) {
    const callee = reference.callee();
    if (typeof callee !== "function") throw reference.unusable("not a function");
    return noted(apply(callee, reference.owner, this.argumentsFor(callee, args, keywords)));
  }

  /** @param {Reference} reference @param {any[]} args @param {Keywords} keywords */
  construct(reference, args, keywords) {
    const callee = reference.callee();
    if (!isConstructor(callee)) throw reference.unusable("not a constructor");
    return noted(construct(callee, this.argumentsFor(callee, args, keywords)));
  }

  /** @param {number} number @param {Reference} reference @param {any[]} args */
  maybe(number, reference, args) {
    if (typeof reference.callee() === "function") return this.call(reference, args);
    this.reply.uncalled = [...(this.reply.uncalled ?? []), number];
    return reference.exists() ? noted(reference.value) : this.call(reference, args);
  }
}

/** @param {any} result */
function noted(result) {
  if (types.isPromise(result)) returned.push(result);
  return result;
}

module.exports = { Run };
