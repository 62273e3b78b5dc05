// Makes the calls of a draft, and says how a spec could state each answer; see internal/search/draft.
"use strict";

const { isDeepStrictEqual, types } = require("node:util");

const { parse, stringify } = JSON;

const MOST_ITEMS = 60;
const MOST_BYTES = 8000;
// What the engine says of an argument of the wrong type, which is no refusal that the library chose.
const ACCIDENT = /is not (a function|iterable|a constructor|defined)|Cannot (read|set|convert|destructure|use|create|assign|mix)|call stack|Invalid (array|string|count)/;

/** @typedef {{path: string[], args: any[], other?: any[], reads: boolean, creates: boolean}} Action */
/** @typedef {Record<string, any>} Answer */

/** Returns a list of a copy of the value, or an empty one if it is not small, plain data. @param {any} value */
function plain(value) {
  try {
    const json = stringify(value);
    return json.length < MOST_BYTES && isDeepStrictEqual(parse(json), value) ? [parse(json)] : [];
  } catch {
    return [];
  }
}

/** Sets `value`, and the `form` that the result must be put in to equal it. @param {any} result @param {Answer} answer */
function state(result, answer) {
  if (result === undefined) return void (answer.nothing = true);
  if (Number.isNaN(result)) return void (answer.accident = true);
  if (Buffer.isBuffer(result)) return void (result.length < MOST_BYTES && Object.assign(answer, { form: "hex", value: result.toString("hex") }));
  if (typeof result === "object" && result?.[Symbol.iterator] && !Array.isArray(result)) {
    answer.form = "list";
    const items = [];
    for (const item of result) if (items.push(item) > MOST_ITEMS) return;
    result = items;
  }
  for (const value of plain(result)) return void (answer.value = value);
  try {
    const isText = typeof result === "number" || typeof result === "bigint" || types.isRegExp(result);
    const text = isText ? String(result) : stringify(result);
    if (text.length < MOST_BYTES && text !== "{}") Object.assign(answer, { value: text, [isText ? "as_text" : "as_json"]: true });
  } catch {
    // No spec could state it.
  }
}

/** Calls `noticed` when the clock or chance is asked, until the result is called. @param {() => void} noticed */
function watchUnsteady(noticed) {
  /** @type {[any, string][]} */
  const sources = [[Math, "random"], [Date, "now"], [globalThis, "Date"], [performance, "now"], [process, "hrtime"], [process, "cwd"], [process, "uptime"]];
  const undo = sources.map(([owner, name]) => {
    const real = owner[name];
    owner[name] = new Proxy(real, {
      apply: (_, self, args) => (noticed(), Reflect.apply(real, self, args)),
      construct: (_, args, made) => (args.length === 0 && noticed(), Reflect.construct(real, args, made)),
    });
    return () => (owner[name] = real);
  });
  return () => undo.reverse().forEach((restore) => restore());
}

/** An error in a callback, such as the guard's, ends the wait and not the process. @param {Promise<any>} promise */
function settled(promise) {
  return new Promise((resolve, reject) => {
    process.once("uncaughtException", reject);
    promise.then(resolve, reject).finally(() => process.off("uncaughtException", reject));
  });
}

/** The first action is on the library, and the others on what that made. @param {any} library @param {Action[]} actions @param {boolean} vets */
async function record(library, actions, vets) {
  /** @type {Answer[]} */
  const answers = [];
  let [made, unsteady] = [library, false];
  const stop = vets ? watchUnsteady(() => (unsteady = true)) : () => {};
  for (const { path, args, other, reads, creates } of actions) {
    /** @type {Answer} */
    const answer = {};
    const before = stringify(args[0]);
    try {
      const owner = path.slice(0, -1).reduce((at, name) => at[name], made);
      const value = path.length > 0 ? owner[path[path.length - 1]] : made;
      const all = other ? [new made.constructor(...other), ...args] : args;
      let result = reads ? value : creates ? new value(...all) : Reflect.apply(value, owner, all);
      if (types.isPromise(result)) {
        answer.awaits = true;
        result = await settled(result);
      }
      if (answers.length === 0 && actions.length > 1) made = result;
      else if (result !== made || path.length === 0) state(result, answer);
      if (stringify(args[0]) !== before) answer.changed = plain(args[0])[0];
    } catch (/** @type {any} */ error) {
      answer.raises = `${error?.constructor?.name}`;
      answer.accident = !(error instanceof Error) || ACCIDENT.test(error.message) || "errno" in error;
    }
    answers.push({ ...answer, unsteady });
    if (answer.raises) break;
  }
  stop();
  return answers;
}

module.exports = { record };
