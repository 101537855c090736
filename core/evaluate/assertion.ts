import { canonicalJson, type ExactNumber, exactNumber, isObject, type Json } from "../json/exact.ts";
import { AssertionFault, type Term } from "./assertion-syntax.ts";

/** The value at a dotted path, where a number indexes a list. Only a value's own keys are seen. */
export function valueAt(value: Json | undefined, path: string): Json | undefined {
  // A key may itself hold dots, as a tool's name often does, so each place to split is tried.
  for (let end = path.indexOf("."); ; end = path.indexOf(".", end + 1)) {
    if (end < 0) return childOf(value, path);
    const child = childOf(value, path.slice(0, end));
    const found = child === undefined ? undefined : valueAt(child, path.slice(end + 1));
    if (found !== undefined) return found;
  }
}

function childOf(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function isEqual(a: Json, b: Json): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && canonicalJson(a) === canonicalJson(b));
}

export function isTruthy(value: Json): boolean {
  return Boolean(sizeOf(value) ?? value);
}

export function evaluate(term: Term, context: Json): Json {
  const of = (inner: Term): Json => evaluate(inner, context);
  switch (term.kind) {
    case "literal":
      return term.value;
    case "path":
      return valueAt(context, term.path) ?? null;
    case "list":
      return term.items.map(of);
    case "len":
      return sizeOf(of(term.operand));
    case "not":
      return !isTruthy(of(term.operand));
    case "and":
      return isTruthy(of(term.left)) && isTruthy(of(term.right));
    case "or":
      return isTruthy(of(term.left)) || isTruthy(of(term.right));
    case "negate":
      return add(0, of(term.operand), -1n);
    case "+":
    case "-":
      return add(of(term.left), of(term.right), term.kind === "+" ? 1n : -1n);
    case "==":
    case "!=":
      return isEqual(of(term.left), of(term.right)) === (term.kind === "==");
    case "in": {
      const [item, list] = [of(term.left), of(term.right)];
      return Array.isArray(list) && list.some((one) => isEqual(one, item));
    }
    default: {
      const order = orderOf(of(term.left), of(term.right));
      return order === 0 ? term.kind.endsWith("=") : term.kind.startsWith("<") ? order < 0 : order > 0;
    }
  }
}

function sizeOf(value: Json): number | null {
  if (typeof value === "string" || Array.isArray(value)) return [...value].length;
  return isObject(value) ? Object.keys(value).length : null;
}

function isNumber(value: Json): value is number | ExactNumber {
  return typeof value === "number" || JSON.isRawJSON(value);
}

/** Past so many digits, or such an exponent, an exact sum would be too long to write down. */
const MAX_DIGITS = 1000;

/** In decimal, so that 0.1 + 0.2 is 0.3 and a large id keeps its last digit. */
function add(a: Json, b: Json, sign: bigint): Json {
  if (!isNumber(a) || !isNumber(b)) return null;
  const [x, y] = [decimalOf(a), decimalOf(b)];
  const exponent = Math.min(x.exponent, y.exponent);
  const scaled = (one: typeof x): bigint => one.digits * 10n ** BigInt(one.exponent - exponent);
  return exactNumber(`${scaled(x) + sign * scaled(y)}e${exponent}`);
}

function decimalOf(value: number | ExactNumber): { digits: bigint; exponent: number } {
  const [mantissa = "", power = "0"] = JSON.stringify(value).split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const exponent = Number(power) - fraction.length;
  // Not null, as for a value that is no number: a `not` would turn that into a pass.
  if (Math.max(mantissa.length, Math.abs(exponent)) > MAX_DIGITS)
    throw new AssertionFault(`a number is past the limit of ${MAX_DIGITS} for digits and exponents`);
  return { digits: BigInt(whole + fraction), exponent };
}

/** NaN unless both are numbers or both are strings. */
function orderOf(a: Json, b: Json): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a === "string" && typeof b === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  const difference = add(a, b, -1n);
  if (difference === null) return Number.NaN;
  return difference === 0 ? 0 : JSON.stringify(difference).startsWith("-") ? -1 : 1;
}
