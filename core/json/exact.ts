import { InputError } from "../errors.ts";
import { MAX_NESTING, MAX_VALUES } from "../limits.ts";

/**
 * A number that a double cannot hold. `JSON.stringify` writes its digits, but a structured clone turns it
 * into a plain object, so JSON values cross threads as text.
 */
export interface ExactNumber {
  readonly rawJSON: string;
}

export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

declare global {
  interface JSON {
    rawJSON(text: string): ExactNumber;
    isRawJSON(value: unknown): value is ExactNumber;
  }
}

export function isObject(value: unknown): value is JsonObject {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  // The call is slow, and nearly every object can be spared it.
  return (value as ExactNumber).rawJSON === undefined || !JSON.isRawJSON(value);
}

/** Up to 15 digits with a modest exponent always survive a double. Spelt out, the sixteen let a search skip ahead. */
const MAY_ROUND = new RegExp(String.raw`${"[\\d.]".repeat(16)}|\d[eE][\d+-]\d\d+\s*(?:[,\]}]|$)`);

/**
 * Parses JSON with every number exact. Throws on bad syntax, and an `InputError` past a limit.
 * For what was stored, and so was within them once, the outermost `wrapping` levels do not count, nor do its values.
 */
export function parseJson(text: string, wrapping = 0): Json {
  if (wrapping === 0) refuseTooManyValues(text);
  return parseExactly(text, wrapping);
}

function parseExactly(text: string, wrapping: number): Json {
  const value: Json = JSON.parse(text);
  // A reviver is several times slower, so only text that needs one gets it.
  return survey(value, 1 - wrapping) && MAY_ROUND.test(text) ? JSON.parse(text, keepDigits) : value;
}

/** For text inside a record. Its values are counted on import: to take it for plain text could change a verdict. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return parseExactly(text, 0);
  } catch {
    return undefined;
  }
}

/** Before parsing, which is what takes the memory. */
export function refuseTooManyValues(text: string): void {
  if (text.length <= 2 * MAX_VALUES || !/^\s*[[{]/.test(text)) return;
  let [count, isInString] = [0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === "," || character === "[") && ++count > MAX_VALUES)
      throw new InputError(`more than the limit of ${MAX_VALUES.toLocaleString("en")} JSON values`);
  }
}

/** Enforces the nesting limit, and says whether the value holds a number. */
function survey(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "number";
  if (depth > MAX_NESTING) throw new InputError(`nested deeper than the limit of ${MAX_NESTING} levels`);
  let found = false;
  if (Array.isArray(value)) for (const item of value) found = survey(item, depth + 1) || found;
  else for (const key in value) found = survey((value as JsonObject)[key], depth + 1) || found;
  return found;
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === "number" && context?.source ? exactNumber(context.source) : value;
}

/** The one representation of a decimal: a double where that prints the same value, else its digits. */
export function exactNumber(source: string): number | ExactNumber {
  const double = Number(source);
  if (String(double) === source) return double;
  const digits = normalise(source);
  return Number.isFinite(double) && normalise(String(double)) === digits ? double : JSON.rawJSON(digits);
}

function normalise(source: string): string {
  const [, sign = "", whole = "", fraction = "", exponent = "0"] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(source) ?? [];
  const all = (whole + fraction).replace(/^0+/, "");
  let length = all.length;
  while (all[length - 1] === "0") length--;
  if (length === 0) return "0";
  const digits = all.slice(0, length);
  const point = BigInt(exponent) + BigInt(all.length - fraction.length);
  if (point <= 0n || point > 80n) return `${sign}0.${digits}${point ? `e${point}` : ""}`;
  const at = Number(point);
  return sign + (at >= length ? digits.padEnd(at, "0") : `${digits.slice(0, at)}.${digits.slice(at)}`);
}

/** One text per JSON value: keys sorted, no spacing, numbers exact. Stored digests depend on it. */
export function canonicalJson(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "null";
  let members = "";
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) members += `${members && ","}${quote(key)}:${canonicalJson(value[key])}`;
  }
  return `{${members}}`;
}

const PLAIN = /^[ !#-[\]-~]*$/;

/** `JSON.stringify` of a string. Most are short and need no escapes, and for those the call is the main cost. */
export function quote(text: string): string {
  return text.length <= 64 && PLAIN.test(text) ? `"${text}"` : JSON.stringify(text);
}

/** Text as it is, and any other value as JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? value : canonicalJson(value);
}
