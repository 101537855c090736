import { isObject, type Json, tryParseJson } from "../json/exact.ts";
import type { Call } from "../runs/run.ts";
import type { CallFacts } from "./condition.ts";
import type { Rule } from "./rules.ts";

export type Outcome = "succeeded" | "rejected" | "unknown";

/** A call's facts, each parsed at most once and only when asked for: most calls are reads. */
export class Facts implements CallFacts {
  readonly text: string | undefined;
  readonly isError: boolean;
  readonly #argumentText: string | undefined;
  #args: [Json | undefined] | undefined;
  #result: [Json | undefined] | undefined;

  constructor(call: Call) {
    this.text = call.result;
    this.isError = call.isError === true;
    this.#argumentText = call.args;
  }

  get args(): Json | undefined {
    this.#args ??= [this.#argumentText === undefined ? undefined : tryParseJson(this.#argumentText)];
    return this.#args[0];
  }

  get result(): Json | undefined {
    this.#result ??= [this.text === undefined ? undefined : tryParseJson(this.text)];
    return this.#result[0];
  }
}

export function outcomeOf(rule: Rule | undefined, facts: CallFacts): Outcome {
  if (facts.text === undefined) return "unknown";
  const failed = looksLikeError(facts.text, facts);
  if (failed && /timeout|timed out/i.test(facts.text)) return "unknown";
  if (rule?.isUnknown && rule.isUnknown(facts) !== false) return "unknown";
  const rejected = rule?.isRejected ? rule.isRejected(facts) : false;
  if (rejected) return "rejected";
  return rejected === undefined || failed ? "unknown" : "succeeded";
}

/** Of an unknown outcome: whether that is so only because a condition failed. */
export function isUndecided(rule: Rule, facts: CallFacts): boolean {
  return outcomeOf(undefined, facts) === "succeeded" && rule.isUnknown?.(facts) !== true;
}

const ERROR_START = /^\s*"?error/i;

export function looksLikeError(text: string, facts: CallFacts): boolean {
  if (facts.isError || ERROR_START.test(text)) return true;
  // Only JSON that spells the word, plainly or with escapes, is worth parsing.
  if (!/^\s*[{["]/.test(text) || !/rror|RROR|\\u00/.test(text)) return false;
  return facts.result === undefined
    ? /^\s*\{/.test(text) && ERROR_MEMBER.test(text)
    : reportsError(facts.result);
}

/** What a framework puts around a tool's own result: one of these, and at most a label. */
const WRAPPING = /^(?:result|output|content|text)$/;
const LABEL = /^(?:type|name|isError)$/;

function reportsError(value: Json | undefined): boolean {
  if (typeof value === "string") {
    const inner = /^\s*\{/.test(value) ? tryParseJson(value) : undefined;
    return ERROR_START.test(value) || (isObject(inner) && Boolean(inner.error));
  }
  // Any other list is the tool's own, as of matches or of the lines of a log.
  if (Array.isArray(value))
    return value.length === 1 && isObject(value[0]) && value[0].type === "text" && reportsError(value[0]);
  if (!isObject(value)) return false;
  const [key = "", another] = Object.keys(value).filter((one) => !LABEL.test(one));
  return Boolean(value.error) || (another === undefined && WRAPPING.test(key) && reportsError(value[key]));
}

/** For an object that is not JSON: one that was cut short, or that Python printed. */
const ERROR_MEMBER = /["']error["']: ?(?! |null|None|[fF]alse|0|""|'')/;
