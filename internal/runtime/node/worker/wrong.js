// Intercepts a plan's calls to the library, to record them or to make a function wrong; see internal/lang/wrong.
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
const MOST_POSITIONS = 6;
const MOST_BYTES = 1 << 16;

/**
 * @typedef {import("./errors").Reply} Reply
 * @typedef {{way: string, function: string, part: string, first: any[], is_first: boolean, withholds: boolean, allowed: string[], self: string}} Order
 */

/** @type {Public} */
let names;
/** The first result of each function in this process. It is kept here, since only data can be sent to zsdl. @type {Map<string, any>} */
const firsts = new Map();

/** Returns a one-item list with a copy of the value, or an empty list if it is not small, plain data. @param {any} value */
function data(value) {
  try {
    const json = !isObject(value) || Array.isArray(value) || isPlain(value) ? stringify(value) : "";
    return json.length < MOST_BYTES && isDeepStrictEqual(parse(json), value) ? [parse(json)] : [];
  } catch {
    return [];
  }
}

/** Returns the part of an argument that is the same in every run. @param {any} value @param {number} depth @returns {any} */
function sketch(value, depth) {
  if (!isObject(value) || Buffer.isBuffer(value)) return String(value);
  const isOpen = depth < 4 && (Array.isArray(value) || isPlain(value));
  return isOpen ? Object.entries(value).map(([key, item]) => [key, sketch(item, depth + 1)]) : typeof value;
}

const sourceOf = (/** @type {Function} */ callee) => Function.prototype.toString.call(callee);

/** Returns the name under which coverage lists a function. @param {string} name @param {Function} callee */
const codeName = (name, callee) => (typeof callee.name === "string" && callee.name) || name;

/** Returns a Body of internal/lang/wrong. @param {Function} callee */
function bodyOf(callee) {
  const source = sourceOf(callee);
  const body = source.length > 400 ? undefined : /^[^{]*?(?:=>|\))\s*(?:\{([^]*)\}|([^{]*))$/.exec(source)?.slice(1).join("").trim();
  if (body === undefined) return "";
  if (body === "") return "empty";
  if (body.startsWith("throw ")) return "refuses";
  return /^(?:=>|return)?\s*(?:-?[\d.]+|true|false|null|"[^"]*"|'[^']*');?$/.test(body) ? "fixed" : "";
}

/** Names parameters by their positions, and leaves out one that the function never mentions again. @param {Function} callee @param {any[]} args */
function parametersOf(callee, args) {
  const source = sourceOf(callee);
  const names = /^(?!class\b)[^(=]*\(([\w\s,]*)\)(?![^]*\barguments\b)/.exec(source)?.[1].match(/\w+/g) ?? [];
  const count = Math.min(Math.max(args.length, callee.length), MOST_POSITIONS);
  return Array.from({ length: count }, (_, i) => {
    const isGiven = args[i] !== undefined;
    return { name: String(i + 1), is_optional: !isGiven, is_given: isGiven, value: data(args[i]) };
  }).filter((_, i) => !names[i] || source.split(new RegExp(`\\b${names[i]}\\b`), 3).length > 2);
}

/** @param {any} result @param {(answer: any) => any} finish */
const then = (result, finish) => (types.isPromise(result) ? result.then(finish) : finish(result));

class Impostor {
  /** @param {Order} order */
  constructor(order) {
    this.order = order;
    this.report = { calls: /** @type {Reply[]} */ ([]), digests: /** @type {string[]} */ ([]), met: false, withheld: false };
  }

  /** Returns the function to use for a call. @param {Reference} reference @param {string[] | null} path the way from the library */
  watch(reference, path) {
    let callee = reference.callee();
    if (typeof callee !== "function") return reference;
    const [owner, last] = [original(reference.owner), reference.path.at(-1)];
    if (last && owner !== reference.owner) callee = owner[last];
    const name = names.name(callee, owner, typeof last === "string" ? last : undefined, path ?? undefined);
    if (!name && ((last && (!isObject(owner) || Array.isArray(owner))) || isOwn(callee) || classes.has(callee))) return reference;
    const watched = new Proxy(callee, {
      apply: (_, __, args) => this.call(name, callee, args, false, () => apply(callee, owner, args.map(original))),
      construct: (_, args) => this.call(name, callee, args, true, () => construct(callee, args.map(original))) ?? {},
    });
    return new Reference(watched, []);
  }

  /** @param {string | undefined} name @param {Function} callee @param {any[]} args @param {boolean} isNew @param {() => any} real */
  call(name, callee, args, isNew, real) {
    const { order, report } = this;
    if (order.withholds && (order.way === "survey" || report.met)) {
      const digest = createHash("sha256").update(stringify([name, sketch(args, 0)])).digest("hex").slice(0, 16);
      if (order.way === "survey") report.digests.push(digest);
      else report.withheld ||= !order.allowed.includes(digest);
      if (report.withheld) throw new Failure("a call is given a wrong answer");
    }
    if (!name) return real();
    const isNoted = order.way === "survey" && report.calls.length < MOST_CALLS;
    const result = isNoted ? this.note(name, callee, args, isNew, real) : name === order.function ? this.forge(args, isNew, real) : real();
    const trace = (/** @type {any} */ answer) => void (isObject(answer) && !names.makers.has(answer) && names.makers.set(answer, name));
    if (types.isPromise(result)) result.then(trace, () => {});
    else trace(result);
    return result;
  }

  /** @param {string} name @param {Function} callee @param {any[]} args @param {boolean} isNew @param {() => any} real */
  note(name, callee, args, isNew, real) {
    const call = { function: name, takes_arguments: args.length > 0, args: data(args)[0], code: codeName(name, callee) };
    const body = isNew ? "" : bodyOf(callee);
    Object.assign(call, { body, parameters: body ? [] : parametersOf(callee, args) });
    this.report.calls.push(call);
    const result = real();
    return then(result, (answer) => {
      Object.assign(call, { returned: true, is_undefined: answer === undefined, answer: data(result), parts: [...variants(answer, isNew).keys()] });
      if (!firsts.has(name)) firsts.set(name, result);
      return answer;
    });
  }

  /** @param {any[]} args which real reads @param {boolean} isNew @param {() => any} real */
  forge(args, isNew, real) {
    const { order, report } = this;
    if (order.way === "ignores") {
      const position = Number(order.part) - 1;
      if (position < args.length && !isDeepStrictEqual(args[position], order.first[0])) {
        report.met = true;
        args[position] = data(order.first[0])[0];
        if (args.at(-1) === undefined) args.pop();
      }
      return real();
    }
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
  return { ...(await run(impostor.watch.bind(impostor))), wrong: impostor.report };
}

module.exports = { carryOut };
