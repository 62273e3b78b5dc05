// What the code of steps needs beyond that of other plans.
"use strict";

const { types } = require("node:util");
const access = require("./access");
const { relate } = require("./compare");
const { Range, drain, entries, iterable, make, truth } = require("./data");
const { DataError, Ended, Failure, show } = require("./errors");
const { Reference, libraryName } = require("./names");
const { Run } = require("./plan");

const { setTimeout } = globalThis;
const { unbound, Missing } = access;

/**
 * @typedef {import("./errors").Reply} Reply
 * @typedef {import("./plan").Keywords} Keywords
 * @typedef {import("./plan").Expected} Expected
 */

/** How long steps may take to unwind, in milliseconds, after a failure that the library swallowed. */
const GRACE = 100;

/** The functions and the classes that steps have defined, once there are any. @type {typeof import("./functions") | undefined} */
let functions;
const defining = () => (functions ??= require("./functions"));

class Steps extends Run {
  /** How many checks have passed. */
  held = 0;
  hasReached = false;
  /** The current item of each loop. @type {Map<number, any>} */
  items = new Map();
  /** Ends the wait for the part at hand. */
  abandon = () => {};
  /** Says whether the library's code has run, for steps that reach it only through another module. @type {(() => boolean) | undefined} */
  hasRun;

  /** @param {Promise<void>} part */
  finish(part) {
    return new Promise((resolve, reject) => {
      let isOver = false;
      this.abandon = () => {
        const timer = setTimeout(() => isOver || resolve(undefined), GRACE);
        part.finally(() => clearTimeout(timer)).catch(() => {});
      };
      part.then(resolve, reject).then(() => (isOver = true));
    });
  }

  conclude() {
    const hasReached = this.hasRun?.() || this.hasReached;
    if (this.hasFailed) this.reply.held = this.held;
    else if (!(this.held && hasReached)) Object.assign(this.reply, { unchecked: !this.held, unreached: !hasReached });
    this.hasFailed = true; // A callback that outlives the plan can no longer fail it.
  }

  /** Records a mistake in the spec at once, since the library may catch the exception. @param {any} error @param {number} line */
  blame(error, line) {
    if (error instanceof Failure) this.fault(error, { line });
    return super.blame(error, line);
  }

  /** @param {Reply} account */
  fail(account) {
    super.fail({ ...account, items: [...this.items].map(([step, item]) => [step, this.see(item)]) });
    this.abandon();
  }

  /** @param {any} value */
  see(value) {
    return value === unbound ? { opaque: "" } : require("./literals").see(value instanceof Missing ? undefined : value);
  }

  /** @param {number} step @param {string} operator @param {any[]} sides @param {any[]} variables */
  check(step, operator, sides, variables) {
    const holds = operator ? operator !== "?" && this.relate(operator, sides[0], sides[1]) : sides[0];
    if (holds === true) this.held++;
    else this.require(step, [holds, ...(operator ? sides : []), ...variables]);
  }

  /** @param {number} step @param {any[]} values */
  require(step, values) {
    if (values[0] !== true) this.stop(step, () => values.map((value) => this.see(value)));
  }

  /** Treats a call such as assert.equal(…) as a check, so that the library cannot swallow its exception. @param {Reference} reference @param {any[]} args @param {Keywords} keywords */
  checking(reference, args, keywords) {
    try {
      const result = this.call(reference, args, keywords);
      this.held++;
      return result;
    } catch (error) {
      this.fault(error, { line: Number(/<steps>:(\d+)/.exec(`${new Error().stack}`)?.[1]) });
      throw new Ended();
    }
  }

  /** @param {string} operator @param {any} left @param {any} right */
  relate(operator, left, right) {
    return relate(operator, left, right, this.request.tolerance ?? 0);
  }

  /** @param {any} error @param {Expected} expected @param {any} given */
  matches(error, expected, given) {
    if (!(error instanceof DataError)) return super.matches(error, expected, given);
    const has_class = error.is(expected[2]);
    return { has_class, has_text: has_class && error.message.includes(expected[1]) };
  }

  /** @param {number} step @param {any} error @param {Expected} expected @param {any} given */
  caught(step, error, expected, given) {
    const caught = super.caught(step, error instanceof access.Absence ? error.asked(expected[2]) : error, expected, given);
    this.held++;
    return caught;
  }

  /** @param {[number, () => any, any[], boolean, boolean]} args */
  look(...args) {
    return require("./look").look(this, ...args);
  }

  listen() {
    return require("./observers").listen();
  }

  /** @param {number} step @param {{warnings: Error[]}} heard @param {Expected} expected @param {any} given */
  warned(step, { warnings }, [name, text], given) {
    const isWanted = (/** @type {Error} */ warning) => this.matches(warning, [name === "Warning" ? "Error" : name, text, name], given).has_text;
    const wanted = warnings.find(isWanted);
    if (wanted) this.held++;
    return wanted ?? this.stop(step, () => [{ opaque: warnings.map((warning) => `${warning.name}: ${warning.message}`).join("; ") }]);
  }

  whole() {
    this.hasReached = true;
    return this.library;
  }

  /** @param {string} name @param {any[]} otherwise what stands for it if the library lacks it, or nothing */
  name(name, otherwise) {
    const found = libraryName(this.library, name, otherwise.length > 0);
    this.hasReached ||= Boolean(found);
    return found ?? new Reference(otherwise[0], []);
  }

  /** @param {string} name */
  host(name) {
    const hosts = defining().hostName(name);
    return this.name(name, hosts ? [hosts] : []);
  }

  /** @param {string} name @returns {any} */
  helper(name) {
    if (name !== "import") return super.helper(name);
    return async (/** @type {string} */ module) => {
      if (this.request.indirect) this.hasRun ??= require("./observers").watchLibrary();
      const box = await super.helper(name)(module);
      this.hasReached ||= [this.library, this.library?.default].includes(box.exports) || box.exports?.default === this.library;
      return box;
    };
  }

  /** @param {any} callee @param {any[]} args @param {Keywords} keywords */
  argumentsFor(callee, args, keywords) {
    return functions?.isOwn(callee) ? [...args, new functions.Named(keywords ?? [])] : super.argumentsFor(callee, args, keywords);
  }

  /** @param {Reference} reference @param {any[]} args @param {Keywords} [keywords] @returns {any} */
  call(reference, args, keywords) {
    const callee = reference.callee();
    const method = access.mayBePythons(reference) && require("./methods").pythonMethod(reference, args, keywords);
    if (method) return method();
    // Python has no `new`, so steps that were written for it have none.
    const isClass = functions?.classes.has(callee) || (this.request.port && defining().isClass(callee));
    if (isClass) return this.construct(reference, args, keywords);
    const result = super.call(reference, args, keywords);
    return result === undefined && functions?.isDef(callee) ? null : result;
  }

  /** @param {any} error @param {any} cause */
  thrown(error, cause) {
    const made = typeof error === "function" ? new error() : error;
    return cause === undefined ? made : Object.assign(made, { cause });
  }

  /** @param {number} step @param {any} items */
  loop(step, items) {
    this.items.delete(step);
    return iterable(items);
  }

  /** @param {any} value @param {number} count @param {number} star the index of the target that takes the rest, or -1 */
  unpack(value, count, star) {
    const items = drain(value);
    if (star >= 0 && items.length >= count - 1) items.splice(star, 0, items.splice(star, items.length - count + 1));
    if (items.length !== count) throw new DataError("ValueError", `${items.length} values cannot be unpacked into ${count} targets`);
    return items;
  }

  /** @param {string} bracket @param {number} width 2 for keys with values @param {Iterable<any[]>} rows */
  collect(bracket, width, rows) {
    const items = (function* () {
      for (const row of rows) yield width === 2 ? row : row[0];
    })();
    if (bracket === "(") return items;
    return bracket === "[" ? drain(items) : make[width === 2 ? "dict" : "set"](drain(items));
  }

  /** @param {string} bracket @param {number} width @param {AsyncIterable<any[]>} rows */
  async collectAsync(bracket, width, rows) {
    return this.collect(bracket, width, await require("./values").settle(rows));
  }

  /** @param {any} constant @returns {any} */
  fresh(constant) {
    if (Array.isArray(constant)) return constant.map((item) => this.fresh(item));
    if (types.isUint8Array(constant)) return Buffer.from(constant);
    return Object(constant) === constant ? make.dict(entries(constant).map(([key, item]) => [key, this.fresh(item)])) : constant;
  }

  /** @param {any} manager @param {boolean} isAsync */
  manage(manager, isAsync) {
    if (Object(manager) !== manager || manager instanceof Range) throw new Failure(`${show(manager, 0)} cannot stand after \`with\``);
    return defining().manage(manager, isAsync);
  }
}

/** Loads a part of the worker when one of its functions is first called. @param {string} part @param {string[]} names */
const lazily = (part, names) => Object.fromEntries(names.map((name) => [name, (/** @type {any[]} */ ...args) => (part === "./functions" ? defining() : require(part))[name](...args)]));

Object.assign(
  Steps.prototype,
  { drain, entries, iterable, make, truth, unbound },
  access.operations,
  lazily("./operators", ["operate", "number", "exact", "update"]),
  lazily("./functions", ["define", "defineClass", "parent", "initParent"]),
);

module.exports = { Steps };
