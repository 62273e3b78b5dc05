// Carries out the plans that ask for coverage.
"use strict";

const coverage = require("./coverage");

/** @typedef {import("./errors").Reply} Reply */

let isGathering = false;

/** @param {{cover: string}} request @param {() => Promise<Reply | null>} carryOut */
async function explore({ cover }, carryOut) {
  // V8 has gone on counting while no plan asked for it.
  if (cover !== "pause" && !isGathering) coverage.drop();
  isGathering = cover !== "pause";
  const reply = { ...(await carryOut()) };
  if (cover === "report" || cover === "whole") reply.reached = coverage.take(cover === "whole");
  if (cover === "list" || cover === "graph") reply.reached = coverage.listCode(cover === "graph");
  return reply;
}

module.exports = { explore };
