// Reads V8's counts of the blocks that plans reach; see internal/lang/reach.
"use strict";

const { readFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { fileURLToPath } = require("node:url");

const MAX_WORDS = 200;
const MAX_WORD = 24;
// A comment, a quoted text, a regular expression where one can start, a name, or a number.
const TOKEN = new RegExp(
  [
    /\/\/.*|\/\*[^]*?\*\//,
    /(["'`])((?:\\.|(?!\1)[^\\\n])*)\1/,
    /(?<=[=(,:!&|?]\s{0,2}|return )\/((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+)\//,
    /[a-z_$][\w$]*/,
    /(0x[\da-f]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?)/,
  ].map((part) => part.source).join("|"),
  "gi",
);

/**
 * @typedef {import("node:inspector").Profiler.FunctionCoverage} Counts
 * @typedef {import("node:inspector").Profiler.ScriptCoverage} ScriptCounts
 * @typedef {{file: string, text: string, lines: number[], functions: Map<string, Known>, isMet: boolean}} Script
 * @typedef {{name: string, start: number, end: number, blocks: Set<number>, lines?: number[], isMet: boolean}} Known
 */

const session = new Session();
/** @type {Map<string, Script | null>} */
const scripts = new Map();

/** @param {string} method @param {object} [params] @returns {any} */
function post(method, params) {
  let answer;
  session.post(method, params, (_error, result) => (answer = result));
  return answer;
}

/** Comes before the library is loaded, since V8 counts blocks only in what it compiles later. */
function start() {
  session.connect();
  post("Profiler.enable");
  post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
}

/** @param {string} url */
function scriptAt(url) {
  if (!scripts.has(url)) {
    try {
      const file = fileURLToPath(url);
      const text = readFileSync(file, "utf8");
      const lines = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
      scripts.set(url, { file, text, lines, functions: new Map(), isMet: false });
    } catch {
      scripts.set(url, null); // It is Node's own, the worker's, or made by eval.
    }
  }
  return scripts.get(url);
}

/** @param {Script} script @param {number} offset */
function lineAt({ lines }, offset) {
  let [low, high] = [0, lines.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (lines[middle] <= offset) low = middle;
    else high = middle;
  }
  return low + 1;
}

/** Takes V8's counts, which sets them back to zero, and notes every function and block in them. */
function* takeCounts() {
  for (const { url, functions } of /** @type {ScriptCounts[]} */ (post("Profiler.takePreciseCoverage")?.result ?? [])) {
    const script = scriptAt(url);
    if (!script) continue;
    const found = functions.map(({ functionName: name, ranges }) => {
      const { startOffset: start, endOffset: end } = ranges[0];
      const known = script.functions.get(`${start} ${end}`) ?? { name, start, end, blocks: new Set(), isMet: false };
      script.functions.set(`${start} ${end}`, known);
      for (const range of ranges.slice(1)) known.blocks.add(range.startOffset);
      return { script, known, ranges };
    });
    yield* found;
  }
}

/** Returns where each line of a function starts, less comments, bare brackets and inner functions. */
function linesOf(/** @type {Script} */ script, /** @type {Known} */ known) {
  const inner = [...script.functions.values()].filter((other) => other.start > known.start && other.end <= known.end);
  const starts = [known.start];
  for (let line = lineAt(script, known.start); script.lines[line] < known.end; line++) {
    const text = script.text.slice(script.lines[line], script.lines[line + 1]);
    const at = script.lines[line] + text.search(/\S/);
    if (!/^[\s{}()[\];,]*($|\/\/|\/\*|\*)/.test(text) && !inner.some((other) => other.start < at && at < other.end)) starts.push(at);
  }
  return starts;
}

/** @param {Script} script @param {Known} known @param {Counts["ranges"]} ranges @param {unknown[]} words */
function row(script, known, ranges, words) {
  // Ranges come outermost first, and V8 leaves out one whose count is that of the range around it.
  const countAt = (/** @type {number} */ at) => ranges.reduce((n, r) => (r.startOffset <= at && at < r.endOffset ? r.count : n), 0);
  const spots = (known.lines ??= linesOf(script, known)).flatMap((at) => [lineAt(script, at), 0, countAt(at)]);
  for (const at of known.blocks) {
    const line = lineAt(script, at);
    spots.push(line, at - script.lines[line - 1] + 1, countAt(at));
  }
  return [script.file, known.name, lineAt(script, known.start), spots, words];
}

/** @param {string} text @returns {unknown[]} */
function wordsIn(text) {
  const words = new Set();
  for (const [, , quoted, pattern, number] of text.slice(0, 1 << 16).matchAll(TOKEN)) {
    if (number && Number.isFinite(Number(number))) words.add(Number(number));
    for (const word of pattern?.replace(/\\\w/g, " ").match(/\w{2,}|[^\w\s\\^$()[\]{}|*+?]/g) ?? []) words.add(word);
    if (quoted && quoted.length <= MAX_WORD && !/ .* .|^use strict$/.test(quoted)) words.add(unescaped(quoted));
  }
  return [...words].slice(0, MAX_WORDS);
}

/** @param {string} text */
const unescaped = (text) =>
  text.replace(/\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(.))/gi, (_, a, b, c, other) =>
    other ? ("\n\r\t\v\f\0"["nrtvf0".indexOf(other)] ?? other) : String.fromCodePoint(parseInt(a ?? b ?? c, 16)),
  );

/** Returns what has run since the last time. A file's first function brings the constants at its top level too. */
function take() {
  const rows = [];
  for (const { script, known, ranges } of takeCounts()) {
    if (!ranges.some((range) => range.count > 0)) continue;
    const words = known.isMet ? [] : wordsIn(script.text.slice(known.start, known.end));
    if (!script.isMet) words.push(...wordsIn(topLevel(script)));
    script.isMet = known.isMet = true;
    rows.push(row(script, known, ranges, words));
  }
  return rows;
}

/** @param {Script} script */
function topLevel({ text, functions }) {
  let [outside, at] = ["", 0];
  for (const { start, end } of [...functions.values()].sort((a, b) => a.start - b.start)) {
    if (start < at || end - start >= text.length) continue;
    outside += `${text.slice(at, start)}\n`;
    at = end;
  }
  return outside + text.slice(at);
}

/** Forgets what has run. */
const drop = () => void [...takeCounts()];

/** Returns each function that V8 has named, with its lines and the blocks that have been told apart. */
function listCode() {
  drop();
  return [...scripts.values()].flatMap((script) =>
    script ? [...script.functions.values()].filter((f) => f.end - f.start < script.text.length).map((f) => row(script, f, [], [])) : [],
  );
}

module.exports = { start, take, drop, listCode };
