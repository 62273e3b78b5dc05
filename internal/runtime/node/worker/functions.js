// Turns the functions and classes that steps define into JavaScript ones.
"use strict";

const { DataError, Failure, show } = require("./errors");

const { apply } = Reflect;
const { defineProperty, getPrototypeOf } = Object;

/** @typedef {[name: string, mark: string, hasDefault: boolean]} Param */

/** Carries the keywords when steps call their own function, as an extra last argument. A library's calls never have one. */
class Named {
  /** @param {[string, any][]} entries */
  constructor(entries) {
    this.entries = entries;
  }
}

/** The functions that accept a Named. `callsParent` is set if one calls super().__init__. @type {WeakMap<object, {name: string, callsParent?: boolean}>} */
const own = new WeakMap();
/** The classes that can be called without `new`. @type {WeakSet<object>} */
const classes = new WeakSet();

const isOwn = (/** @type {any} */ callee) => own.has(callee);
const isDef = (/** @type {any} */ callee) => Boolean(own.get(callee)?.name);

/** Whether a function needs `new`: it is a class, or has a capital and methods. @param {any} callee */
function isClass(callee) {
  // Only a class, and a built-in constructor, has a prototype that cannot be assigned.
  const prototype = typeof callee === "function" ? Object.getOwnPropertyDescriptor(callee, "prototype") : undefined;
  const converts = [String, Number, Boolean, BigInt, Symbol].includes(callee);
  return Boolean(prototype) && !converts && (!prototype?.writable || (/^[A-Z]/.test(callee.name) && Object.keys(callee.prototype ?? {}).length > 0));
}

/**
 * Gives the parameters their arguments by Python's rules. As in JavaScript, a library may pass more or fewer, and so may any caller of a lambda.
 * @param {string} name @param {Param[]} params @param {any[]} defaults @param {any[]} given
 */
function bind(name, params, defaults, given) {
  const named = given.at(-1) instanceof Named ? given.pop() : undefined;
  const keywords = new Map(named?.entries);
  const refuse = (/** @type {string} */ complaint) => new DataError("TypeError", `${name || "a lambda"} ${complaint}`);
  const [slash, isStrict, bound] = [params.findIndex(([, mark]) => mark === "/"), Boolean(named && name), /** @type {any[]} */ ([])];
  params.forEach(([param, mark, hasDefault], i) => {
    const isNamed = i > slash && !mark && keywords.has(param);
    if (mark === "*" && given.length > 0 && !param && isStrict) throw refuse("is given too many arguments");
    if (mark === "*") bound.push(...[given.splice(0)].filter(() => param));
    else if (mark === "**") bound.push(Object.fromEntries(keywords)), keywords.clear();
    else if (isNamed && given.length > 0) throw refuse(`is given \`${param}\` twice`);
    else if (isNamed) bound.push(keywords.get(param)), keywords.delete(param);
    else if (!mark && given.length === 0 && !hasDefault && isStrict) throw refuse(`is given no argument for \`${param}\``);
    else if (!mark) bound.push(given.length > 0 ? given.shift() : defaults[i]);
  });
  if (keywords.size > 0) throw refuse(`has no keyword \`${[...keywords.keys()][0]}\``);
  if (given.length > 0 && isStrict) throw refuse("is given too many arguments");
  return bound;
}

/** @param {Function} made @param {string} name @param {number} length */
const described = (made, name, length) => Object.defineProperties(made, { name: { value: name }, length: { value: length } });

/** A proxy is still an async function or a generator to a library that asks. @param {[string, Param[], boolean]} signature @param {any[]} defaults @param {Function} body */
function define([name, params, callsParent], defaults, body) {
  const required = params.findIndex(([, mark, hasDefault]) => hasDefault || mark.startsWith("*"));
  described(body, name, params.slice(0, required < 0 ? undefined : required).filter(([param]) => param).length);
  const call = (/** @type {any} */ receiver, /** @type {any[]} */ args) => apply(body, receiver, bind(name, params, defaults, args));
  const made = new Proxy(body, { apply: (_, receiver, args) => call(receiver, args), construct: (_, args) => Object(call(undefined, args)) });
  own.set(made, { name, callsParent });
  return made;
}

/** What `@property`, `@staticmethod` and `@classmethod` give. */
class Member {
  /** @param {string} kind @param {Function} get @param {Function} [set] */
  constructor(kind, get, set) {
    this.kind = kind;
    this.get = get;
    this.set = set;
  }

  /** @param {Function} set */
  setter(set) {
    return new Member(this.kind, this.get, set);
  }
}

/** Passes `this` as the first argument. @param {Function} inner */
function method(inner) {
  /** @this {any} @param {any[]} args */
  function made(...args) {
    return apply(inner, this, [this, ...args]);
  }
  if (own.has(inner)) own.set(made, { name: inner.name });
  return described(made, inner.name, Math.max(0, inner.length - 1));
}

/** Python's names for the methods that JavaScript calls by itself. @type {Record<string, any>} */
const SPECIAL = { __proto__: null, __iter__: Symbol.iterator, __aiter__: Symbol.asyncIterator, __str__: "toString" };
/** The way from a `self` that is not made yet to the constructor of its base. */
const BUILD = Symbol("build");

/** @param {any} made @param {string} name @param {any} value */
function install(made, name, value) {
  const put = (/** @type {any} */ owner, /** @type {any} */ key, /** @type {any} */ item) => defineProperty(owner, key, { value: item, writable: true, configurable: true });
  if (value instanceof Member && value.kind === "property") {
    defineProperty(made.prototype, name, { get: /** @type {any} */ (method(value.get)), set: /** @type {any} */ (value.set && method(value.set)), configurable: true });
    return;
  }
  const shared = value instanceof Member ? (value.kind === "staticmethod" ? value.get : method(value.get)) : value;
  put(made, name, shared);
  const isMethod = typeof value === "function" && !classes.has(value) && !isClass(value);
  const onInstance = value instanceof Member && value.kind === "classmethod" ? method((/** @type {any} */ self, /** @type {any[]} */ ...args) => value.get(self.constructor, ...args)) : shared;
  for (const key of [name, SPECIAL[name] ?? name]) put(made.prototype, key, isMethod ? method(value) : onInstance);
}

/** @param {string} name @param {any[]} bases @param {any} keywords @param {(body: any) => void} fill */
function defineClass(name, bases, keywords, fill) {
  const [base = Object] = bases;
  if (bases.length > 1 || keywords || typeof base !== "function") throw new Failure(`on Node, a class has at most one base and no keywords, not ${show(bases, 1)}`);
  /** @type {{members: Record<string, any>, home?: any}} */
  const body = { members: Object.create(null) };
  fill(body);
  const { __init__: init, ...members } = body.members;
  class Made extends base {
    /** @param {any[]} args */
    // @ts-expect-error `super` is called through `build`.
    constructor(...args) {
      /** @type {any} */
      let self;
      // @ts-expect-error JavaScript allows `super` in an arrow, which lets `__init__` choose the moment.
      const build = (/** @type {any[]} */ given) => (self = super(...given));
      if (!init) build(args);
      else if (own.get(init)?.callsParent) init({ [BUILD]: [base, build] }, ...args);
      else init(build([]), ...args);
      return self ?? build([]);
    }
  }
  for (const [key, value] of Object.entries(members)) install(Made, key, value);
  body.home = Made.prototype;
  classes.add(defineProperty(Made, "name", { value: name }));
  if (init || own.has(base)) own.set(Made, { name });
  return Made;
}

/** Implements super().__init__(…), which creates the object. Anything already set on `self` is copied to it. @param {any} self @param {any[]} args @param {[string, any][]} [keywords] */
function initParent(self, args, keywords) {
  if (!self?.[BUILD]) throw new Failure("on Node, `super().__init__(…)` stands only once, in `__init__`");
  const { [BUILD]: [base, build], ...early } = self;
  const last = own.has(base) ? [new Named(keywords ?? [])] : keywords ? [Object.fromEntries(keywords)] : [];
  return Object.assign(build([...args, ...last]), early);
}

/** Implements super(). @param {{home: any} | undefined} body @param {any} self */
function parent(body, self) {
  if (!body) throw new Failure("`super()` stands only in a method");
  const base = getPrototypeOf(typeof self === "function" ? body.home.constructor : body.home);
  return new Proxy(base, {
    get(_, name) {
      const value = Reflect.get(base, name, self);
      if (typeof value !== "function") return value;
      const bound = value.bind(self);
      if (own.has(value)) own.set(bound, { name: value.name });
      return bound;
    },
  });
}

/** @type {Map<string, any>} */
const hosts = new Map([["object", Object], ["Exception", Error], ["BaseException", Error], ...["property", "staticmethod", "classmethod"].map(
  (kind) => /** @type {[string, any]} */ ([kind, (/** @type {Function} */ inner) => new Member(kind, inner)]),
)]);

/** Finds a name of JavaScript's, or one of Python's that steps need in a class or a `raise`. @param {string} name */
function hostName(name) {
  if (!hosts.has(name) && name in globalThis) return Reflect.get(globalThis, name);
  if (!hosts.has(name) && /(Error|Exception|Warning|Iteration)$/.test(name)) {
    const made = defineProperty(class extends Error {}, "name", { value: name });
    classes.add(made);
    hosts.set(name, made);
    made.prototype.name = name;
  }
  return hosts.get(name);
}

/** Runs `with` by Symbol.dispose, or by Python's methods if the object has those. @param {any} manager @param {boolean} isAsync */
function manage(manager, isAsync) {
  const [enter, exit] = isAsync ? [manager.__aenter__, manager.__aexit__] : [manager.__enter__, manager.__exit__];
  const dispose = (isAsync && manager[Symbol.asyncDispose]) || manager[Symbol.dispose];
  if (!exit && !dispose) throw new Failure(`${show(manager, 0)} cannot stand after \`${isAsync ? "async " : ""}with\`: it has no Symbol.${isAsync ? "asyncD" : "d"}ispose`);
  /** @type {any[]} */
  let thrown = [];
  const then = (/** @type {any} */ result, /** @type {(value: any) => any} */ next) => (isAsync ? Promise.resolve(result).then(next) : next(result));
  return {
    // The value is wrapped in a list, since awaiting it would call its `then`.
    enter: () => (enter ? then(enter.call(manager), (value) => [value]) : [manager]),
    fail: (/** @type {any} */ error) => (thrown = [error]),
    exit() {
      const [error = null] = thrown;
      return then(exit ? exit.call(manager, error?.constructor ?? null, error, null) : dispose.call(manager), (isHandled) => {
        if (thrown.length > 0 && (!exit || !isHandled || error instanceof Failure)) throw thrown[0];
      });
    },
  };
}

module.exports = { Named, classes, define, defineClass, hostName, initParent, isClass, isDef, isOwn, manage, parent };
