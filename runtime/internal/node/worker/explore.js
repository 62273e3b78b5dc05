// Carries out the plans that ask for coverage or for the guard.
"use strict";

const coverage = require("./coverage");
const guard = require("./guard");

/** @typedef {import("./errors").Reply} Reply */

let isGuarded = false;
let isGathering = false;

/** @param {{cover: string, guard?: string}} request @param {() => Promise<Reply | null>} carryOut */
async function explore({ cover, guard: folder }, carryOut) {
  if (folder && !isGuarded) guard.enter(folder);
  isGuarded ||= Boolean(folder);
  // V8 has gone on counting while no plan asked for it.
  if (cover !== "pause" && !isGathering) coverage.drop();
  isGathering = cover !== "pause";
  const reply = { ...(await carryOut()) };
  if (cover === "report") reply.reached = coverage.take();
  if (cover === "list") reply.reached = coverage.listCode();
  if (guard.attempts.length > 0) reply.denied = guard.attempts.splice(0)[0];
  return reply;
}

module.exports = { explore };
