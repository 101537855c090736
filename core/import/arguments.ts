import { InputError, isInputError } from "../errors.ts";
import { canonicalJson, isObject, type Json, parseJson, tryParseJson } from "../json/exact.ts";
import { MAX_ARGUMENT_VALUES, MAX_NESTING } from "../limits.ts";

/** Arguments come as an object, as JSON text, as JSON text inside JSON text, or as "" for none. */
export function argumentText(args: Json | undefined): string | undefined {
  if (args === undefined || args === null) return undefined;
  if (typeof args !== "string") return JSON.stringify(args);
  if (args.trim() === "") return "{}";
  const inner = args[0] === '"' ? tryParseJson(args) : undefined;
  if (typeof inner === "string" && /^\s*(\{|$)/.test(inner)) return argumentText(inner);
  if (args.length > 2 * MAX_NESTING) refuseDeepNesting(args);
  return args;
}

function refuseDeepNesting(text: string): void {
  try {
    parseJson(text);
  } catch (error) {
    if (isInputError(error)) throw error;
  }
}

/** One text for all spellings of the same arguments. */
export function canonicalArguments(args: string | undefined): string | undefined {
  return args === undefined ? undefined : canonicalJson(tryParseJson(args) ?? args);
}

export function sameArguments(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && (a === b || canonicalArguments(a) === canonicalArguments(b));
}

const MASK =
  /(?:__|[[<])(?:redacted|scrubbed|masked|elided|filtered)[^"\]>]{0,60}(?:__|[\]>])|redacted(?:-by-\w+)?/;
const MASKED_TEXT = new RegExp(`^"?(?:${MASK.source})"?$`, "i");
const ENTITY =
  /(?:e-?mail|phone|credit.card|iban|(?:us_)?ssn|person|location)(?:.(?:address|number|code|name))?(?:.?\d+)?/;
/** In lower case, square brackets are as likely a column, and braces a template. */
const PLACEHOLDERS = new RegExp(
  String.raw`\*{3,}|\w{0,3}\*{3,}\w{0,3}@[^"]+|\[hidden\]|\[object Object\]|<${ENTITY.source}>|(?=(?-i:[[{][A-Z_\d -]+[\]}])).${ENTITY.source}.`,
);
/** A whole value that is a placeholder, or one that was cut short or had a part taken out. */
const MASKED_VALUE = new RegExp(
  `(?:"(?:${MASK.source}|${PLACEHOLDERS.source})|[[<(]truncated[^"\\]>)]{0,60}[\\]>)])"\\s*[,\\]}]|(?:\\[|\\*\\*\\*)redacted[\\]*]`,
  "i",
);

/** Whether a recorder put a placeholder in place of the whole text. */
export function isMasked(text: string): boolean {
  return text.length < 80 && MASKED_TEXT.test(text);
}

/** Two masked values look equal whatever they were. */
export function holdsMask(args: string): boolean {
  return isMasked(args) || MASKED_VALUE.test(args);
}

export function checkValueCount(calls: { args?: string }[]): void {
  // A value takes at least two characters, so nearly every run is spared the count.
  if (calls.reduce((sum, { args = "" }) => sum + args.length, 0) < 2 * MAX_ARGUMENT_VALUES) return;
  const count = calls.reduce((sum, { args = "" }) => sum + valuesIn(tryParseJson(args)), 0);
  if (count > MAX_ARGUMENT_VALUES) {
    const limit = MAX_ARGUMENT_VALUES.toLocaleString("en");
    throw new InputError(`more than the limit of ${limit} values in a run's arguments`);
  }
}

function valuesIn(value: Json | undefined): number {
  const inside = Array.isArray(value) ? value : isObject(value) ? Object.values(value) : [];
  return inside.reduce<number>((sum, one) => sum + valuesIn(one), 0) || 1;
}
