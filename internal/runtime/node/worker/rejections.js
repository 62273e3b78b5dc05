// Finds the promises that a plan left rejected, without turning the event loop, which would run the target's timers.
"use strict";

const { Failure, summary } = require("./errors");

const { Promise } = globalThis;
const { then } = Promise.prototype;
const LAST = Symbol("the last rejection");

/** The promises that this plan's calls gave. @type {Promise<unknown>[]} */
const returned = [];
/** @type {Map<unknown, unknown>} */
const lost = new Map();
/** @type {(warnings: string[]) => void} */
let finish = () => {};

function conclude() {
  const reasons = [...lost.values()].slice(0, 1);
  lost.clear();
  // A promise that rejects later must not fail a later plan.
  for (const promise of returned.splice(0)) Reflect.apply(then, promise, [undefined, () => {}]);
  finish(reasons.map((reason) => `a promise was left rejected with ${summary(reason)}; await it, or catch it`));
}

const { emit } = process;
/** @type {any} */ (process).emit = function (/** @type {any} */ event, /** @type {any[]} */ ...args) {
  if (event === "unhandledRejection" && args[0] === LAST) {
    conclude();
    return true;
  }
  // A check in a timer or an event has failed, and its plan has been told.
  if ((event === "uncaughtException" || event === "unhandledRejection") && args[0] instanceof Failure) return true;
  const isHeard = Reflect.apply(emit, this, [event, ...args]);
  if (event === "rejectionHandled") lost.delete(args[0]);
  else if (event !== "unhandledRejection") return isHeard;
  else if (!isHeard) lost.set(args[1], args[0]);
  return true;
};

/** Node reports rejections in order once its queues are empty, so one of our own marks their end. @returns {Promise<string[]>} */
const lostRejections = () =>
  new Promise((resolve) => {
    finish = resolve;
    Promise.reject(LAST);
  });

module.exports = { lostRejections, returned };
