// Carries out a plan; see runtime/internal/plan.
"use strict";

const { types } = require("node:util");
const { Failure, describe } = require("./errors");
const { Reference, hasClass, isConstructor } = require("./names");
const { compare, see, seeReturned, settle } = require("./values");

const { apply, construct } = Reflect;

/**
 * @typedef {import("./errors").Reply} Reply
 * @typedef {[op: string, detail: any, ...operands: any[]]} Expression
 * @typedef {[mode: string, expressions: Expression[], name: string, exception: string, text: string]} Step
 * @typedef {{library: any, variables: Record<string, any>, uncalled: number[], absent?: string}} Scope
 * @typedef {Generator<any, any, any>} Evaluation yields what it awaits, so that any other promise stays one
 */

/** @type {Record<string, Function>} */
const helpers = {
  settle,
  symbols: (/** @type {any} */ owner) => require("./symbols").publicNames(owner),
  outline: (/** @type {any[]} */ ...args) => require("./outline").outline(args[0], args[1], args[2]),
};

/** @param {Expression} expression @param {Scope} scope @returns {Evaluation} */
function* refer(expression, scope) {
  if (expression[0] === "get") return new Reference(yield* evaluate(expression[2], scope), expression[1]);
  return new Reference(yield* evaluate(expression, scope), []);
}

/** @param {Expression[]} expressions @param {Scope} scope @returns {Evaluation} */
function* evaluateEach(expressions, scope) {
  const values = [];
  for (let i = 0; i < expressions.length; i++) values[i] = yield* evaluate(expressions[i], scope);
  return values;
}

/** @param {Expression} expression @param {Scope} scope @returns {Evaluation} */
function* evaluate(expression, scope) {
  const [op, detail] = expression;
  switch (op) {
    case "const":
      return detail;
    case "var":
      return scope.variables[detail];
    case "lib":
      return scope.library;
    case "helper":
      return helpers[detail];
    case "await":
      return yield yield* evaluate(expression[2], scope);
    case "get": {
      const reference = yield* refer(expression, scope);
      if (!reference.exists()) scope.absent = detail.join(".");
      return reference.value;
    }
  }
  const reference = yield* refer(expression[2], scope);
  if (op === "maybe" && typeof reference.callee() !== "function") scope.uncalled.push(detail);
  const result = call(op, reference, yield* evaluateEach(expression.slice(3), scope));
  if (types.isPromise(result)) result.catch(() => {});
  return result;
}

/** @param {string} op @param {Reference} reference @param {any[]} args */
function call(op, reference, args) {
  const callee = reference.callee();
  if (op === "new") {
    if (!isConstructor(callee)) throw reference.unusable("not a constructor");
    return construct(callee, args);
  }
  if (typeof callee === "function") return apply(callee, reference.owner, args);
  if (op === "maybe" && reference.exists()) return callee;
  throw reference.unusable("not a function");
}

/** @param {Step[]} steps @param {string} view @param {Scope} scope @returns {Evaluation} */
function* run(steps, view, scope) {
  /** @type {Reply[]} */
  const sightings = [];
  for (let step = 0; step < steps.length; step++) {
    const [mode, expressions, name, exception, text] = steps[step];
    try {
      const values = yield* evaluateEach(expressions, scope);
      if (mode === "catch") return { sightings: [...sightings, { step, values: [seeReturned(values[0])] }] };
      const sighting = mode === "compare" ? compare(values[0], values[1], view, scope.absent) : mode === "observe" && { values: [see(values[0], view)] };
      if (sighting) sightings.push({ step, ...sighting });
      scope.variables[name] = values[0];
    } catch (/** @type {any} */ error) {
      const has_class = Boolean(exception) && !(error instanceof Failure) && hasClass(error, exception, scope.library);
      const has_text = has_class && `${error.message}`.includes(text);
      if (mode !== "catch" || !has_text) return { sightings, fault: { ...describe(error), step, has_class, has_text } };
      if (error.constructor?.name !== exception) {
        const { message, classes } = /** @type {any} */ (describe(error));
        sightings.push({ step, equal: true, values: [{ opaque: message, type: classes[0] }] });
      }
    }
  }
  return sightings.length + scope.uncalled.length > 0 ? { sightings, uncalled: scope.uncalled } : null;
}

/** @param {{steps: Step[], view: string}} request @param {any} library @returns {Promise<Reply | null>} */
async function carryOut({ steps, view }, library) {
  const evaluation = run(steps, view, { library, variables: { __proto__: null }, uncalled: [] });
  let next = evaluation.next();
  while (!next.done) {
    let awaited;
    try {
      awaited = await next.value;
    } catch (error) {
      next = evaluation.throw(error);
      continue;
    }
    next = evaluation.next(awaited);
  }
  return next.value;
}

module.exports = { carryOut };
