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

/** Frameworks wrap a tool's text in an object or a block of their own, and some encode its JSON twice. */
const ERROR_START =
  /^\s*(?:"?error|(?:\[?\s*\{\s*(?:"type":\s*"text",\s*)?"(?:result|output|content|text)":\s*){1,2}"error(?:\s*[:\d]| executing| calling)|"\{\s*\\"error\\":\s*(?:\{\s*\\"|\\"[^\\]|true))/i;

export function looksLikeError(text: string, facts: CallFacts): boolean {
  if (facts.isError || ERROR_START.test(text)) return true;
  // Only an object that spells the key, plainly or with escapes, is worth parsing.
  if (!/^\s*\{/.test(text) || !/error|\\u00/.test(text)) return false;
  return isObject(facts.result) ? Boolean(facts.result.error) : ERROR_MEMBER.test(text);
}

/** For an object that is not JSON: one that was cut short, or that Python printed. */
const ERROR_MEMBER = /["']error["']: ?(?! |null|None|[fF]alse|0|""|'')/;
