// Reads V8's counts of the blocks that plans reach; see internal/lang/reach.
"use strict";

const { readFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { isAbsolute } = require("node:path");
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
// An operator that tests or calculates.
const OPERATION = /[=!]==?|(?<!=)[<>]+=?|&&|\|\||\?(?!\.)|[-+*/%&|^]+/g;

// The options that a function reads: a property of a parameter that is named so, or the names in braces that it is taken apart into.
const OPTION = /\b(?:opt\w*|config|settings)\??\.(\w+)|\{([\s\w,=:.'"!-]*)\}\s*(?:=\s*(?:opt|config|settings|\{\})|\)\s*(?:\{|=>))/gi;

/**
 * @typedef {import("node:inspector").Profiler.FunctionCoverage} Counts
 * @typedef {import("node:inspector").Profiler.ScriptCoverage} ScriptCounts
 * @typedef {{file: string, text: string, lines: number[], functions: Map<string, Known>, isMet: boolean}} Script
 * @typedef {{name: string, start: number, end: number, blocks: Set<number>, lines?: number[], isMet: boolean,
 *   imported?: Counts["ranges"], history?: Counts["ranges"][], reported?: Set<number>}} Known
 */

const session = new Session();
/** @type {Map<string, Script | null>} */
const scripts = new Map();
/** The regular expressions that a search has seen run since the last report. @type {Set<string>} */
const patterns = new Set();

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
      const file = isAbsolute(url) ? url : fileURLToPath(url); // A sourceURL comment may give a plain path.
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

/** Ranges come outermost first, and V8 leaves out one whose count is that of the range around it. @param {Counts["ranges"]} ranges @param {number} at */
const countAt = (ranges, at) => ranges.reduce((n, r) => (r.startOffset <= at && at < r.endOffset ? r.count : n), 0);

/** @param {Script} script @param {Known} known @param {Counts["ranges"]} ranges @param {unknown[]} words @param {[number, number][]} blocks each one's start and count */
function row(script, known, ranges, words, blocks) {
  const spots = [];
  for (const at of (known.lines ??= linesOf(script, known))) spots.push(lineAt(script, at), 0, countAt(ranges, at));
  for (const [at, count] of blocks) {
    const line = lineAt(script, at);
    spots.push(line, at - script.lines[line - 1] + 1, count);
  }
  return [script.file, known.name, lineAt(script, known.start), spots, words];
}

/** @param {Known} known @param {Counts["ranges"]} ranges @returns {[number, number][]} */
const blocksOf = (known, ranges) => [...known.blocks].map((at) => [at, countAt(ranges, at)]);

/** Is blocksOf, but a block that V8 has only now told apart also gets its runs in earlier plans. @param {Known} known @param {Counts["ranges"]} ranges @returns {[number, number][]} */
function blocksWithHistory(known, ranges) {
  const { history = [], reported } = known;
  const earlier = (/** @type {number} */ at) => (reported?.has(at) ? 0 : history.reduce((n, past) => n + countAt(past, at), 0));
  /** @type {[number, number][]} */
  const blocks = blocksOf(known, ranges).map(([at, count]) => [at, count + earlier(at)]);
  history.push(ranges);
  Object.assign(known, { history, reported: new Set(known.blocks) });
  return blocks;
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
function optionsIn(text) {
  const matches = [...text.slice(0, 1 << 16).matchAll(OPTION)];
  const names = matches.flatMap(([, property, braced]) => property ?? braced.split(",").map((part) => part.match(/\w+/)?.[0] ?? ""));
  return [...new Set(names)].filter(Boolean).map((option) => ({ option }));
}

/** @param {string} text */
const unescaped = (text) =>
  text.replace(/\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(.))/gi, (_, a, b, c, other) =>
    other ? ("\n\r\t\v\f\0"["nrtvf0".indexOf(other)] ?? other) : String.fromCodePoint(parseInt(a ?? b ?? c, 16)),
  );

/** Returns what has run since the last time. A file's first function brings the constants at its top level too. @param {boolean} isWhole */
function take(isWhole) {
  const rows = [];
  for (const { script, known, ranges } of takeCounts()) {
    if (!ranges.some((range) => range.count > 0)) continue;
    const text = known.isMet ? "" : script.text.slice(known.start, known.end);
    const words = text ? [...optionsIn(text), ...wordsIn(text)] : [];
    if (!script.isMet) words.push(...wordsIn(topLevel(script)));
    script.isMet = known.isMet = true;
    rows.push(row(script, known, ranges, words, (isWhole ? blocksWithHistory : blocksOf)(known, ranges)));
  }
  // A pattern may be built at run time and belong to no function, so each is a row of its own.
  for (const pattern of patterns) rows.push([pattern, "", 0, [], [{ loaded: { pattern } }]]);
  patterns.clear();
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

let hasLoaded = false;

/** Forgets what has run, but for what ran first, while the library loaded. */
function drop() {
  for (const { known, ranges } of takeCounts()) if (!hasLoaded) known.imported = ranges;
  hasLoaded = true;
}

/** Returns each function that V8 has named, with its lines and the blocks that have been told apart. @param {boolean} isGraph */
function listCode(isGraph) {
  drop();
  return [...scripts.values()].flatMap((script) => {
    if (!script) return [];
    const functions = [...script.functions.values()].filter((known) => known.end - known.start < script.text.length);
    return functions.map((known) => {
      const ranges = known.imported ?? [];
      if (!isGraph) return row(script, known, ranges, [], blocksOf(known, ranges));
      // A block with no code on its first line has lines of its own, or is only the brackets after a `return`.
      const blocks = blocksOf(known, ranges).filter(([at]) => !/^(?:[ \t{}()[\];,]|else)*(?:$|[\r\n]|\/[/*])/.test(script.text.slice(at, Math.min(at + 200, known.end))));
      const uses = new Set(script.text.slice(known.start, known.end).match(/[a-z_$#][\w$]*/gi));
      const listed = row(script, known, ranges, [], blocks);
      const lineFrom = (/** @type {number} */ at) => script.text.slice(at, Math.min(script.lines[lineAt(script, at)] ?? Infinity, known.end));
      const operations = (known.lines ?? []).map((at) => lineFrom(at).replace(TOKEN, (token) => (/^(if|while)$/.test(token) ? "?" : "x")).match(OPERATION)?.length ?? 0);
      return [...listed, lineAt(script, known.end), [...uses], operations];
    });
  });
}

module.exports = { patterns, start, take, drop, listCode };
