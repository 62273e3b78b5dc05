// Carries out a plan; see runtime/internal/plan.
"use strict";

const { types } = require("node:util");
const { Failure, describe } = require("./errors");
const { Reference, hasClass, isConstructor, libraryName } = require("./names");
const { returned } = require("./rejections");
const { compare, see, seeReturned } = require("./values");

const { apply, construct } = Reflect;

/**
 * @typedef {import("./errors").Reply} Reply
 * @typedef {[op: string, detail: any, ...operands: any[]]} Expression
 * @typedef {[mode: string, expressions: Expression[], name: string, exception: string, text: string]} Step
 * @typedef {{library: any, variables: Record<string, any>, uncalled: number[], absent?: string, namesUndefined?: boolean}} Scope
 * @typedef {Generator<any, any, any>} Evaluation yields what it awaits, so that any other promise stays one
 */

/** @param {Expression} expression @param {Scope} scope @returns {Evaluation} */
function* refer(expression, scope) {
  if (expression[0] === "get") return new Reference(yield* evaluate(expression[2], scope), expression[1]);
  if (expression[0] === "name") return libraryName(scope.library, expression[1]);
  if (expression[0] !== "index") return new Reference(yield* evaluate(expression, scope), []);
  const [owner, key] = yield* evaluateEach(expression.slice(2), scope);
  return new Reference(owner, [typeof key === "number" && key < 0 && owner?.at ? owner.length + key : key]);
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
      scope.namesUndefined ||= detail === "undefined";
      return require("./helpers").helpers[detail];
    case "name":
      return (yield* refer(expression, scope)).value;
    case "lambda":
      return lambda(detail, expression[2], scope);
    case "op":
      return yield* operate(detail, expression.slice(2), scope);
    case "await":
      return yield yield* evaluate(expression[2], scope);
    case "index":
    case "get": {
      const reference = yield* refer(expression, scope);
      if (reference.value === undefined && !reference.exists()) scope.absent = reference.path.map(String).join(".");
      return reference.value;
    }
  }
  const reference = yield* refer(expression[2], scope);
  if (op === "maybe" && typeof reference.callee() !== "function") scope.uncalled.push(detail);
  /** @type {any[]} */
  const args = yield* evaluateEach(expression.slice(3), scope);
  if (op !== "maybe" && detail) args.push(Object.fromEntries(args.splice(-detail.length).map((arg, i) => [detail[i], arg])));
  const result = call(op, reference, args);
  if (types.isPromise(result)) returned.push(result);
  return result;
}

/** @param {string} operator @param {Expression[]} operands @param {Scope} scope @returns {Evaluation} */
function* operate(operator, operands, scope) {
  if (operator === "and" || operator === "or") {
    const left = yield* evaluate(operands[0], scope);
    return Boolean(left) === (operator === "or") ? left : yield* evaluate(operands[1], scope);
  }
  const { operators } = require("./operators");
  if (!operators[operator]) throw new Failure(`JavaScript has no operator ${operator}`);
  return apply(operators[operator], undefined, yield* evaluateEach(operands, scope));
}

/** @param {string[]} parameters @param {Expression} body @param {Scope} scope */
function lambda(parameters, body, scope) {
  const outer = { ...scope.variables };
  const made = (/** @type {any[]} */ ...args) => {
    const variables = { __proto__: null, ...outer, ...Object.fromEntries(parameters.map((name, i) => [name, args[i]])) };
    const evaluation = evaluate(body, { ...scope, variables });
    const next = evaluation.next();
    return next.done ? next.value : finish(evaluation, next);
  };
  return Object.defineProperty(made, "length", { value: parameters.length });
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

/** A misspelt property is undefined, which differs from most values. @param {Scope} scope */
function refuseAbsence(scope) {
  const { absent, namesUndefined } = scope;
  if (absent && !namesUndefined) throw new Failure(`there is no property ${absent}; to say so, compare it with \`undefined\``);
  scope.absent = scope.namesUndefined = undefined;
}

/** @param {Step[]} steps @param {string} view @param {Scope} scope @returns {Evaluation} */
function* run(steps, view, scope) {
  /** @type {Reply[]} */
  const sightings = [];
  for (let step = 0; step < steps.length; step++) {
    const [mode, expressions, name, exception, text] = steps[step];
    try {
      const first = yield* evaluate(expressions[0], scope);
      if (mode === "do") scope.variables[name] = first;
      const holds = first === true && (mode === "require" || mode === "test");
      if (holds && view === "steps") refuseAbsence(scope);
      if (mode === "do" || holds) continue;
      if (mode === "catch") return { sightings: [...sightings, { step, values: [seeReturned(first, view)] }] };
      const rest = yield* evaluateEach(expressions.slice(1), scope);
      const sighting = mode === "compare" ? compare(first, rest[0], view, scope.absent) : { values: [first, ...rest].map((v) => see(v, view)) };
      if (sighting) sightings.push({ step, ...sighting });
      if (mode === "require") break;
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

/** Awaits what an evaluation yields, from its first step on. @param {Evaluation} evaluation @param {IteratorResult<any>} next */
async function finish(evaluation, next) {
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

/** @param {{steps: Step[], view: string}} request @param {any} library @returns {Promise<Reply | null>} */
function carryOut({ steps, view }, library) {
  const evaluation = run(steps, view, { library, variables: { __proto__: null }, uncalled: [] });
  return finish(evaluation, evaluation.next());
}

module.exports = { carryOut };
