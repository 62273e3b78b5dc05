// Python's methods of text and bytes, and its ways to print and format data.
"use strict";

const { isUtf8 } = require("node:buffer");
const { inspect, types } = require("node:util");
const { drain, integer, isNumber, isPlain, truth } = require("./data");
const { DataError, Failure, show } = require("./errors");

const { isArray } = Array;

/** @typedef {import("./methods").Methods} Methods */

/** The methods work on text. Bytes are read as Latin-1, and these tell them apart. @param {boolean} isBytes @returns {Methods} */
function methodsFor(isBytes) {
  // eslint-disable-next-line no-control-regex
  const [space, lineBreak] = isBytes ? [/[ \t-\r]/, /\r\n|[\n\r]/] : [/[\p{White_Space}\x1c-\x1f]/u, /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/];
  const isSpace = (/** @type {string} */ character) => space.test(character);
  const reversed = (/** @type {string} */ text) => [...text].reverse().join("");
  const consistsOf = (/** @type {RegExp} */ pattern) => (/** @type {string} */ text) => pattern.test(text) && !(isBytes && /[\x80-\xff]/.test(text));
  const changing = (/** @type {(text: string) => string} */ change) => (/** @type {string} */ text) => (isBytes ? text.replace(/[a-z]/gi, change) : change(text));
  const position = (/** @type {string} */ text, /** @type {number} */ at) => (at < 0 ? at : [...text.slice(0, at)].length);

  /** @param {boolean} left @param {boolean} right @returns {Methods[string]} */
  const strip = (left, right) => [
    "characters?",
    (text, given) => {
      const all = [...text];
      const isKept = (/** @type {string} */ character) => !(given == null ? isSpace(character) : [...needText(given)].includes(character));
      return all.some(isKept) ? all.slice(left ? all.findIndex(isKept) : 0, right ? all.findLastIndex(isKept) + 1 : undefined).join("") : "";
    },
  ];

  /** @param {string} text @param {any} separator @param {any} most */
  function split(text, separator, most = -1) {
    const limit = integer(most) < 0 ? Infinity : integer(most);
    if (separator != null) {
      const parts = text.split(needSeparator(separator));
      return parts.length <= limit + 1 ? parts : [...parts.slice(0, limit), parts.slice(limit).join(separator)];
    }
    const words = [...text.matchAll(new RegExp(`(?:(?!${space.source})[^])+`, "gu"))];
    return [...words.slice(0, limit).map((word) => word[0]), ...(words.length > limit ? [text.slice(words[limit].index)] : [])];
  }

  /** @param {string} text @param {string} separator @param {number} at @param {string[]} otherwise */
  const partition = (text, separator, at, otherwise) => (at < 0 ? otherwise : [text.slice(0, at), separator, text.slice(at + separator.length)]);

  return {
    split: ["sep= maxsplit=", split],
    rsplit: ["sep= maxsplit=", (text, separator, most) => split(reversed(text), separator == null ? null : reversed(needText(separator)), most).map(reversed).reverse()],
    splitlines: [
      "keepends=",
      (text, keepsEnds) => {
        const parts = text.split(new RegExp(`(${lineBreak.source})`));
        return parts.flatMap((/** @type {string} */ line, /** @type {number} */ i) => (i % 2 || (i === parts.length - 1 && !line) ? [] : [line + (truth(keepsEnds) ? (parts[i + 1] ?? "") : "")]));
      },
    ],
    partition: ["sep", (text, separator) => partition(text, separator, text.indexOf(needSeparator(separator)), [text, "", ""])],
    rpartition: ["sep", (text, separator) => partition(text, separator, text.lastIndexOf(needSeparator(separator)), ["", "", text])],
    join: ["items", (text, items) => drain(items).map(needText).join(text)],
    replace: [
      "old new count?",
      (text, old, replacement, count = -1) => {
        if (needText(old) !== "") return split(text, old, count).join(needText(replacement));
        return [...text, ""].map((character, i) => (count < 0 || i < count ? needText(replacement) : "") + character).join("");
      },
    ],
    strip: strip(true, true),
    lstrip: strip(true, false),
    rstrip: strip(false, true),
    startswith: ["prefix", (text, prefix) => [prefix].flat().some((one) => text.startsWith(needText(one)))],
    endswith: ["suffix", (text, suffix) => [suffix].flat().some((one) => text.endsWith(needText(one)))],
    find: ["part", (text, part) => position(text, text.indexOf(needText(part)))],
    rfind: ["part", (text, part) => position(text, text.lastIndexOf(needText(part)))],
    index: [
      "part",
      (text, part) => {
        if (!text.includes(needText(part))) throw new DataError("ValueError", `${show(part, 0)} is not in the text`);
        return position(text, text.indexOf(part));
      },
    ],
    count: ["part", (text, part) => (needText(part) === "" ? [...text].length + 1 : text.split(part).length - 1)],
    removeprefix: ["prefix", (text, prefix) => text.slice(text.startsWith(needText(prefix)) ? prefix.length : 0)],
    removesuffix: ["suffix", (text, suffix) => text.slice(0, text.length - (text.endsWith(needText(suffix)) ? suffix.length : 0))],
    lower: ["", changing((text) => text.toLowerCase())],
    upper: ["", changing((text) => text.toUpperCase())],
    isdigit: ["", consistsOf(/^[\p{Nd}²³¹⁰⁴-⁹₀-₉]+$/u)],
    isalpha: ["", consistsOf(/^\p{L}+$/u)],
    isalnum: ["", consistsOf(/^[\p{L}\p{N}]+$/u)],
    isspace: ["", (text) => text !== "" && [...text].every(isSpace)],
    isascii: ["", (text) => !/\P{ASCII}/u.test(text)],
  };
}

/** @param {any} value @returns {string} */
function needText(value) {
  if (typeof value !== "string") throw new DataError("TypeError", `text of the same type is needed here, not ${show(value, 0)}`);
  return value;
}

/** @param {any} value */
function needSeparator(value) {
  if (needText(value) === "") throw new DataError("ValueError", "the separator is empty");
  return value;
}

/** @param {Buffer} bytes @param {boolean} isValid @param {string} encoding @param {string} error */
function recode(bytes, isValid, encoding, error) {
  if (!/^(utf-?8|ascii)$/i.test(encoding)) throw new Failure("this backend knows only the encodings utf-8 and ascii");
  if (!isValid || (/^a/i.test(encoding) && bytes.some((byte) => byte > 127))) throw new DataError(error, `it is not valid ${encoding}`);
  return bytes;
}

/** @type {Methods} */
const ofText = {
  ...methodsFor(false),
  encode: ["encoding=", (text, encoding = "utf-8") => recode(Buffer.from(text), !/\p{Cs}/u.test(text), encoding, "UnicodeEncodeError")],
};

/** Converts bytes to text, and text to a value that no method accepts. @param {any} value @returns {any} */
const asLatin = (value) => (types.isUint8Array(value) ? Buffer.from(value).toString("latin1") : isArray(value) ? value.map(asLatin) : typeof value === "string" ? { text: value } : value);
/** @param {any} value @returns {any} */
const asBytes = (value) => (typeof value === "string" ? Buffer.from(value, "latin1") : isArray(value) ? value.map(asBytes) : value);

/** @type {Methods} */
const ofBytes = {
  ...Object.fromEntries(Object.entries(methodsFor(true)).map(([name, [params, apply]]) => [name, [params, (owner, ...args) => asBytes(apply(asLatin(owner), ...args.map(asLatin)))]])),
  decode: ["encoding=", (bytes, encoding = "utf-8") => recode(Buffer.from(bytes), isUtf8(bytes), encoding, "UnicodeDecodeError").toString()],
  hex: ["", (bytes) => Buffer.from(bytes).toString("hex")],
};

/** @param {any} owner */
const methodsOf = (owner) => (typeof owner === "string" ? ofText : ofBytes);

/** @param {string} text @param {boolean} isBytes */
function quoted(text, isBytes) {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escape = (/** @type {string} */ character) => {
    const [code, simple] = [character.codePointAt(0) ?? 0, "\n\r\t\\".indexOf(character)];
    if (simple >= 0 || character === quote) return `\\${"nrt\\"[simple] ?? quote}`;
    if (character === " " || !/[\p{C}\p{Z}]/u.test(character) && !(isBytes && code > 127)) return character;
    return `\\${code > 0xffff ? "U" : code > 0xff ? "u" : "x"}${code.toString(16).padStart(code > 0xffff ? 8 : code > 0xff ? 4 : 2, "0")}`;
  };
  return `${isBytes ? "b" : ""}${quote}${Array.from(text, escape).join("")}${quote}`;
}

/** A whole number is printed as an integer, since JavaScript cannot tell it from one. @param {number} number */
function numeral(number) {
  if (!Number.isFinite(number)) return Number.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
  return number === 0 || (Math.abs(number) >= 1e-4 && Math.abs(number) < 1e21) ? String(number) : withTwoDigits(number.toExponential());
}

const withTwoDigits = (/** @type {string} */ text) => text.replace(/e([-+])(\d)$/, "e$10$2");

/** Prints data as Python's repr does. @param {any} value @param {any[]} inside @returns {string} */
function repr(value, inside = []) {
  const each = (/** @type {any[]} */ items) => items.map((item) => repr(item, [...inside, value]));
  if (inside.includes(value)) return isArray(value) ? "[...]" : "{...}";
  if (typeof value === "string") return quoted(value, false);
  if (typeof value === "number") return numeral(value);
  if (typeof value === "boolean" || value === null) return value === null ? "None" : value ? "True" : "False";
  if (types.isUint8Array(value)) return quoted(asLatin(value), true);
  if (isArray(value)) return `[${each(value).join(", ")}]`;
  if (types.isSet(value)) return value.size ? `{${each([...value]).join(", ")}}` : "set()";
  if (isPlain(value)) return `{${Object.entries(value).map((entry) => each(entry).join(": ")).join(", ")}}`;
  return typeof value === "bigint" ? String(value) : inspect(value, { depth: 20, breakLength: Infinity });
}

/** Like Python's str on data, except that bytes are shown as their text. @param {any} value */
function str(value) {
  const isListed = isArray(value) || types.isSet(value) || (isPlain(value) && !Object.hasOwn(value, "toString"));
  return isListed || isNumber(value) || value === null ? repr(value) : String(value);
}

/** Writes the digits of a float exactly, and rounds a half to the even one, which toFixed does not. @param {number} number @param {number} places */
function fixed(number, places) {
  let twos = 0n;
  for (; !Number.isInteger(number); twos++) number *= 2;
  const [top, bottom] = [BigInt(number) * 10n ** BigInt(Math.max(0, places)), (10n ** BigInt(Math.max(0, -places))) << twos];
  const [whole, twice] = [top / bottom, 2n * (top % bottom)];
  const digits = String(twice > bottom || (twice === bottom && whole % 2n) ? whole + 1n : whole).padStart(places + 1, "0");
  return places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

/** @param {number} number @param {string} kind @param {number} precision @returns {string} */
function float(number, kind, precision) {
  if (kind === "%") return `${float(number * 100, "f", precision)}%`;
  if (!Number.isFinite(number)) return numeral(number);
  if (kind === "f") return fixed(number, precision);
  const places = kind === "g" ? Math.max(precision, 1) - 1 : precision;
  let power = Number(number.toExponential(40).split("e")[1]);
  const digitsAt = () => fixed(number, places - power).replace(".", "").replace(/^0+/, "").padStart(places + 1, "0");
  if (digitsAt().length > places + 1) power++;
  const isPlainly = kind === "g" && power >= -4 && power <= places;
  const digits = isPlainly ? fixed(number, places - power) : digitsAt().replace(/^(.)(?=.)/, "$1.");
  return (kind === "g" && digits.includes(".") ? digits.replace(/\.?0*$/, "") : digits) + (isPlainly ? "" : withTwoDigits(`e${power < 0 ? "" : "+"}${power}`));
}

const FORMAT = /^(?:([^])?([<>=^]))?([-+ ])?(#)?(0)?(\d{0,6})([,_])?(?:\.(\d{1,4}))?([sdboxXeEfFgG%])?$/u;
/** @type {Record<string, number>} */
const BASES = { d: 10, b: 2, o: 8, x: 16, X: 16 };

/** Formats one field of an f-string. @param {any} given @param {string} conversion @param {string} spec */
function format(given, conversion, spec) {
  const value = conversion === "r" ? repr(given) : conversion === "s" ? str(given) : given;
  if (!spec && conversion !== "a") return str(value);
  const refusal = () => new Failure(`this backend cannot format ${show(given, 0)} as ${repr(`${conversion && `!${conversion}`}:${spec}`)}`);
  const [whole, fill, align, sign = "", alternate, zero, width, grouping, precision, kind = ""] = FORMAT.exec(spec) ?? [];
  if (whole === undefined || conversion === "a" || (grouping && (zero || fill === "0"))) throw refusal();
  let [prefix, body] = [value < 0 || (Object.is(value, -0) && !BASES[kind] && kind) ? "-" : sign.replace("-", ""), ""];
  const base = BASES[kind || "d"];
  if (typeof value === "string" && !sign && !grouping && !alternate && align !== "=" && "s".includes(kind)) {
    [prefix, body] = ["", [...value].slice(0, precision ? Number(precision) : undefined).join("")];
  } else if (isNumber(value) && base && !precision && Number.isInteger(Number(value)) && (base === 10 || grouping !== ",")) {
    [prefix, body] = [prefix + (alternate && base !== 10 ? `0${kind}` : ""), BigInt(value).toString(base).replace("-", "")];
  } else if (isNumber(value) && !alternate && (kind ? !base && kind !== "s" : !precision)) {
    body = kind ? float(Math.abs(Number(value)), kind.toLowerCase(), Number(precision ?? 6)) : numeral(Math.abs(Number(value)));
  } else throw refusal();
  if (/[A-Z]/.test(kind)) body = body.toUpperCase();
  if (grouping) body = body.replace(base > 0 && base !== 10 ? /^\w+/ : /^\d+/, (digits) => digits.replace(base > 0 && base !== 10 ? /\B(?=(\w{4})+$)/g : /\B(?=(\d{3})+$)/g, grouping));
  const room = Math.max(0, Number(width) - [...(prefix + body)].length);
  const side = align ?? (typeof value === "string" ? "<" : zero ? "=" : ">");
  const before = side === "<" ? 0 : side === "^" ? room >> 1 : room;
  const [left, right] = [before, room - before].map((count) => (fill ?? zero ?? " ").repeat(count));
  return (side === "=" ? prefix + left : left + prefix) + body + right;
}

module.exports = { format, methodsOf, str };
