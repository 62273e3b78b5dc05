// Stands between a plan and the library's functions, to count their calls or to make one wrong; see internal/lang/wrong.
"use strict";

const { createHash } = require("node:crypto");
const { isDeepStrictEqual, types } = require("node:util");
const { Failure } = require("./errors");
const { classes, isOwn } = require("./functions");
const { Reference } = require("./names");
const { Public, isObject } = require("./public");
const { isPlain, original, variants } = require("./variants");

const { parse, stringify } = JSON;
const { apply, construct } = Reflect;

const MOST_CALLS = 200;
const MOST_BYTES = 1 << 16;

/**
 * @typedef {import("./errors").Reply} Reply
 * @typedef {{way: string, function: string, part: string, first: any[], is_first: boolean, allowed: string[], self: string}} Order
 */

/** @type {Public} */
let names;
/** The first result of each function in this process, since only data can be sent. @type {Map<string, any>} */
const firsts = new Map();

/** Returns a list of a copy of the value, or an empty one if it is not small, plain data. @param {any} value */
function data(value) {
  try {
    const json = !isObject(value) || Array.isArray(value) || isPlain(value) ? stringify(value) : "";
    return json.length < MOST_BYTES && isDeepStrictEqual(parse(json), value) ? [parse(json)] : [];
  } catch {
    return [];
  }
}

/** Returns what is the same of an argument in every run. @param {any} value @param {number} depth @returns {any} */
function sketch(value, depth) {
  if (!isObject(value) || Buffer.isBuffer(value)) return String(value);
  const isOpen = depth < 4 && (Array.isArray(value) || isPlain(value));
  return isOpen ? Object.entries(value).map(([key, item]) => [key, sketch(item, depth + 1)]) : typeof value;
}

/** @param {any} result @param {(answer: any) => any} finish */
const then = (result, finish) => (types.isPromise(result) ? result.then(finish) : finish(result));

class Impostor {
  /** @param {Order} order */
  constructor(order) {
    this.order = order;
    this.report = { calls: /** @type {Reply[]} */ ([]), digests: /** @type {string[]} */ ([]), met: false };
  }

  /** Is asked for the function of each call. @param {Reference} reference @param {string[] | null} path the way from the library */
  watch(reference, path) {
    let callee = reference.callee();
    if (typeof callee !== "function") return reference;
    const [owner, last] = [original(reference.owner), reference.path.at(-1)];
    if (last && owner !== reference.owner) callee = owner[last];
    const name = names.name(callee, owner, typeof last === "string" ? last : undefined, path ?? undefined);
    if (!name && ((last && (!isObject(owner) || Array.isArray(owner))) || isOwn(callee) || classes.has(callee))) return reference;
    const watched = new Proxy(callee, {
      apply: (_, __, args) => this.call(name, args, false, () => apply(callee, owner, args.map(original))),
      construct: (_, args) => this.call(name, args, true, () => construct(callee, args.map(original))) ?? {},
    });
    return new Reference(watched, []);
  }

  /** @param {string | undefined} name @param {any[]} args @param {boolean} isNew @param {() => any} real */
  call(name, args, isNew, real) {
    const { order, report } = this;
    if (order.way === "survey" || report.met) {
      const digest = createHash("sha256").update(stringify([name, sketch(args, 0)])).digest("hex").slice(0, 16);
      if (order.way === "survey") report.digests.push(digest);
      else if (!order.allowed.includes(digest)) throw new Failure("a call is given a wrong answer");
    }
    if (!name) return real();
    const isNoted = order.way === "survey" && report.calls.length < MOST_CALLS;
    const result = isNoted ? this.note(name, args, isNew, real) : name === order.function ? this.forge(isNew, real) : real();
    const trace = (/** @type {any} */ answer) => void (isObject(answer) && !names.makers.has(answer) && names.makers.set(answer, name));
    if (types.isPromise(result)) result.then(trace, () => {});
    else trace(result);
    return result;
  }

  /** @param {string} name @param {any[]} args @param {boolean} isNew @param {() => any} real */
  note(name, args, isNew, real) {
    const call = { function: name, takes_arguments: args.length > 0, args: data(args)[0] };
    this.report.calls.push(call);
    const result = real();
    return then(result, (answer) => {
      Object.assign(call, { returned: true, is_undefined: answer === undefined, answer: data(result), parts: [...variants(answer, isNew).keys()] });
      if (!firsts.has(name)) firsts.set(name, result);
      return answer;
    });
  }

  /** @param {boolean} isNew @param {() => any} real */
  forge(isNew, real) {
    const { order, report } = this;
    if (order.way === "off") {
      return then(real(), (answer) => {
        const all = variants(answer, isNew);
        report.met ||= all.has(order.part);
        return all.has(order.part) ? all.get(order.part) : answer;
      });
    }
    if (order.way === "constant" && (order.is_first || (order.first.length === 0 && !firsts.has(order.function)))) {
      firsts.set(order.function, real());
      order.is_first = false;
      return firsts.get(order.function);
    }
    report.met = true;
    if (order.way === "throws") throw new Error("it always fails");
    if (order.way === "constant") return order.first.length > 0 ? order.first[0] : firsts.get(order.function);
    return undefined;
  }
}

/** @param {Order} order @param {any} library @param {(watch: Function) => Promise<Reply | null>} run */
async function carryOut(order, library, run) {
  names ??= new Public(library, order.self);
  const impostor = new Impostor(order);
  if (order.way === "list") {
    for (const [name, found] of names.functions) {
      const takesNone = /^[^(]*\(\s*\)(?![^]*\barguments\b|[^]*\[native code\])/.test(Function.prototype.toString.call(found));
      impostor.report.calls.push({ function: name, takes_arguments: found.length > 0 || !takesNone });
    }
  }
  return { ...(await run(impostor.watch.bind(impostor))), wrong: impostor.report };
}

module.exports = { carryOut };
