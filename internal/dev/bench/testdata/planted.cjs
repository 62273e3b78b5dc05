// Small functions with one planted bug each. `planted.cjs write DIR` makes a spec of each, and
// `planted.cjs check RUNS SEED…` prints how many of the seeds fast-check finds each bug with.
//
// `slip` turns the original into the port. Both tools get the examples, on which the two agree.
// zsdl also gets the types, and fast-check a generator that knows the shape of a valid input.
"use strict";
const fc = require("fast-check");
const { mkdirSync, writeFileSync } = require("node:fs");

const nat = (max) => fc.integer({ min: 0, max });
const over = (alphabet, maxLength) => fc.string({ unit: fc.constantFrom(...alphabet), maxLength });
const joined = (part, separator, maxLength) => fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(separator));
const anyText = (maxLength) => fc.oneof(fc.string({ maxLength }), fc.string({ unit: "binary", maxLength }));

const bugs = {
  ipv4_octet_256: {
    f: (s) => { const p = s.split("."); return p.length === 4 && p.every((o) => /^(0|[1-9]\d*)$/.test(o) && Number(o) < 256); },
    slip: ["< 256", "<= 256"],
    params: "s: {type: str, max_len: 20}", examples: [["192.168.0.1"], ["10.0.0"], ["1.2.3.999"]],
    arbitrary: [fc.oneof(joined(nat(999), ".", 5), anyText(20))],
  },
  leap_century: {
    f: (y, m) => [31, y % 4 === 0 && (y % 100 !== 0 || y % 400 === 0) ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][m - 1],
    slip: ["y % 400", "y % 1000"],
    params: "y: {type: int, min: 1, max: 9999}, m: {type: int, min: 1, max: 12}", examples: [[2024, 2], [2023, 7]],
    arbitrary: [fc.integer({ min: 1, max: 9999 }), fc.integer({ min: 1, max: 12 })],
  },
  ordinal_111: {
    f: (n) => n + (n % 100 >= 11 && n % 100 <= 13 ? "th" : ["th", "st", "nd", "rd"][n % 10] ?? "th"),
    slip: ["n % 100 >= 11 && n % 100 <= 13", "n >= 11 && n <= 13"],
    params: "n: {type: int, min: 0}", examples: [[1], [12], [23]], arbitrary: [fc.nat()],
  },
  csv_carriage_return: {
    f: (cells) => cells.map((c) => (/[",\r\n]/.test(c) ? `"${c.replaceAll('"', '""')}"` : c)).join(","),
    slip: ["\\r\\n]", "\\n]"],
    params: "cells: {type: list, items: {type: str, max_len: 10}, max_len: 5}", examples: [[["a", "b,c"]], [['say "x"']]],
    arbitrary: [fc.array(anyText(10), { maxLength: 5 })],
  },
  path_two_levels_up: {
    f: (s) => {
      const out = [];
      for (const p of s.split("/")) {
        if (p === ".." && out.length > 0 && out.at(-1) !== "..") out.pop();
        else if (p !== "" && p !== "." && !(p === ".." && s[0] === "/")) out.push(p);
      }
      return (s[0] === "/" ? "/" : "") + out.join("/");
    },
    slip: [' && out.at(-1) !== ".."', ""],
    params: "s: {type: str, max_len: 24}", examples: [["/a/b/../c"], ["a/./b//"]],
    arbitrary: [joined(fc.constantFrom("", ".", "..", "a", "bc"), "/", 7)],
  },
  intervals_nested: {
    f: (spans) => {
      const out = [];
      for (const [a, b] of spans.map(([x, y]) => [Math.min(x, y), Math.max(x, y)]).sort((p, q) => p[0] - q[0])) {
        if (out.length > 0 && a <= out.at(-1)[1]) out.at(-1)[1] = Math.max(out.at(-1)[1], b);
        else out.push([a, b]);
      }
      return out;
    },
    slip: ["Math.max(out.at(-1)[1], b)", "b"],
    params: "spans: {type: list, items: {type: tuple, items: [int, int]}}", examples: [[[[1, 3], [2, 6], [8, 9]]]],
    arbitrary: [fc.array(fc.tuple(fc.integer(), fc.integer()))],
  },
  size_rounds_to_1024: {
    f: (n) => {
      let unit = 0;
      while (unit < 4 && Math.round(n * 10) >= 10240) [n, unit] = [n / 1024, unit + 1];
      return `${Math.round(n * 10) / 10} ${["B", "KiB", "MiB", "GiB", "TiB"][unit]}`;
    },
    slip: ["Math.round(n * 10) >= 10240", "n >= 1024"],
    params: "n: {type: int, min: 0, max: 9007199254740991}", examples: [[512], [1536], [5000000]], arbitrary: [fc.maxSafeNat()],
  },
  query_second_equals: {
    f: (s) => s.split("&").filter(Boolean).map((pair) => { const [k, ...v] = pair.split("="); return [k, v.join("=")]; }),
    slip: ['v.join("=")', 'v[0] ?? ""'],
    params: "s: {type: str, max_len: 24}", examples: [["a=1&b=2"], ["flag"]], arbitrary: [over("ab1=&% ", 24)],
  },
  varint_fifth_byte: {
    f: (n) => { const out = []; for (; n >= 128; n = Math.floor(n / 128)) out.push((n % 128) + 128); return [...out, n]; },
    slip: ["Math.floor(n / 128)", "n >>> 7"],
    params: "n: {type: int, min: 0, max: 9007199254740991}", examples: [[1], [300]], arbitrary: [fc.maxSafeNat()],
  },
  equal_missing_key: {
    f: function same(a, b) {
      if (!a || !b || typeof a !== "object" || typeof b !== "object") return a === b;
      const keys = Object.keys(a);
      return Array.isArray(a) === Array.isArray(b) && keys.length === Object.keys(b).length &&
        keys.every((k) => Object.hasOwn(b, k) && same(a[k], b[k]));
    },
    slip: ["Object.hasOwn(b, k) && same(a[k], b[k])", "same(a[k], b[k] ?? null)"],
    params: "a: json, b: json", examples: [[{ x: [1, 2] }, { x: [1, 2] }], [{ x: 1 }, { y: 1 }]],
    arbitrary: [fc.jsonValue(), fc.jsonValue()],
  },
  overlapping_search: {
    f: (text, word) => {
      const back = [0];
      for (let i = 1, k = 0; i < word.length; i++) {
        while (k > 0 && word[i] !== word[k]) k = back[k - 1];
        back[i] = k += Number(word[i] === word[k]);
      }
      for (let i = 0, j = 0; i < text.length; i++) {
        while (j > 0 && text[i] !== word[j]) j = back[j - 1];
        if ((j += Number(text[i] === word[j])) === word.length) return i - j + 1;
      }
      return -1;
    },
    slip: ["k = back[k - 1]", "k = 0"],
    params: "text: {type: str, max_len: 24, alphabet: ab}, word: {type: str, min_len: 1, max_len: 9, alphabet: ab}",
    examples: [["abaabab", "abab"], ["aaa", "b"]], arbitrary: [over("ab", 24), over("ab", 9).filter(Boolean)],
  },
  duration_hours_and_millis: {
    f: (s) => {
      const m = /^(?:(\d+)h)?(?:(\d+)m(?!s))?(?:(\d+)s)?(?:(\d+)ms)?$/.exec(s);
      if (!m || !s) throw new Error("no duration");
      const [h, min, sec, ms] = m.slice(1).map((digits) => parseInt(digits ?? "0", 10));
      return ((h * 60 + min) * 60 + sec) * 1000 + ms;
    },
    slip: ["+ ms;", "+ (h > 0 && !m[3] ? 0 : ms);"],
    params: "s: {type: str, max_len: 20}", examples: [["1h30m"], ["2s500ms"], ["90m"]],
    arbitrary: [joined(fc.tuple(nat(999), fc.constantFrom("h", "m", "s", "ms")).map((p) => p.join("")), "", 4)],
  },
  median_overflow: {
    f: (xs) => { const s = [...xs].sort((a, b) => a - b), h = s.length >> 1; return s.length % 2 ? s[h] : s[h - 1] / 2 + s[h] / 2; },
    slip: ["s[h - 1] / 2 + s[h] / 2", "(s[h - 1] + s[h]) / 2"],
    params: "xs: {type: list, items: float, min_len: 1}", examples: [[[1.5, 3, 2]], [[4, 1]]],
    arbitrary: [fc.array(fc.double(), { minLength: 1 })],
  },
  cycle_from_late_root: {
    f: (edges) => {
      const state = [];
      const visit = (n) => {
        if (state[n]) return state[n] === "open";
        state[n] = "open";
        const found = edges.some(([a, b]) => a === n && visit(b));
        state[n] = "done";
        return found;
      };
      return edges.some(([a]) => visit(a));
    },
    slip: ["edges.some(([a]) => visit(a))", "edges.slice(0, 4).some(([a]) => visit(a))"],
    params: "edges: {type: list, max_len: 12, items: {type: tuple, items: [{type: int, min: 0, max: 9}, {type: int, min: 0, max: 9}]}}",
    examples: [[[[0, 1], [1, 2]]], [[[0, 1], [1, 0]]]], arbitrary: [fc.array(fc.tuple(nat(9), nat(9)), { maxLength: 12 })],
  },
};

function sources({ f, slip }) {
  const port = String(f).replace(...slip);
  if (port === String(f)) throw new Error(`${slip[0]} is not in the original`);
  return { original: String(f), port };
}

function answer(f, args) {
  try {
    return { expected: f(...args) };
  } catch {
    return { rejects: true };
  }
}

const show = (said) => JSON.stringify(said, (_, v) => (typeof v === "number" ? String(v) : v));

const [command, first, ...seeds] = process.argv.slice(2);
for (const [name, bug] of Object.entries(bugs)) {
  const texts = sources(bug);
  const port = eval(`(${texts.port})`);
  const agree = (...args) => show(answer(bug.f, args)) === show(answer(port, args));
  if (!bug.examples.every((args) => agree(...args))) throw new Error(`an example of ${name} shows its bug`);
  if (command === "check") {
    const finds = (seed) => fc.check(fc.property(...bug.arbitrary, agree), { seed, numRuns: Number(first), examples: bug.examples }).failed;
    console.log(name, seeds.map(Number).filter(finds).length);
    continue;
  }
  const write = (file, text) => writeFileSync(`${first}/${name}/${file}`, text);
  mkdirSync(`${first}/${name}`);
  for (const [side, text] of Object.entries(texts)) write(`${side}.cjs`, `exports.f = ${text};\n`);
  write("cases.jsonl", bug.examples.map((args, i) => `${JSON.stringify({ id: `e${i}`, args, ...answer(bug.f, args) })}\n`).join(""));
  write("bug.zspec.zsdl", `spec: bug
version: N/A
backend: node(./original.cjs)
implementations: {port: {backend: node(./port.cjs)}}
provenance: {derived_from: [generated]}
functions: {f: {params: {${bug.params}}}}

table f: {kind: outcome, function: f, rows_from: cases.jsonl}
`);
}
