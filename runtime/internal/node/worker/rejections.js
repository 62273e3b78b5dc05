// Finds the promises that a plan left rejected, with no turn of the event loop, in which a target's timers would run.
"use strict";

const { summary } = require("./errors");

const { Promise } = globalThis;
const LAST = Symbol("the last rejection");

/** @type {string[]} */
const lost = [];
/** @type {(warnings: string[]) => void} */
let finish = () => {};

const { emit } = process;
/** @type {any} */ (process).emit = function (/** @type {any} */ event, /** @type {any[]} */ ...args) {
  if (event !== "unhandledRejection") return Reflect.apply(emit, this, [event, ...args]);
  if (args[0] === LAST) finish(lost.splice(0).slice(0, 1));
  else if (!Reflect.apply(emit, this, [event, ...args])) lost.push(`a promise was left rejected with ${summary(args[0])}; await it, or catch it`);
  return true;
};

/** Node reports rejections in order once its queues are empty, so one of our own marks their end. @returns {Promise<string[]>} */
const lostRejections = () =>
  new Promise((resolve) => {
    finish = resolve;
    Promise.reject(LAST);
  });

module.exports = { lostRejections };
