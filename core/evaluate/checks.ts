import { canonicalJson, type Json } from "../json/exact.ts";
import { evaluate, isEqual, isTruthy, valueAt } from "./assertion.ts";
import { AssertionFault, parseAssertion, type Term } from "./assertion-syntax.ts";
import type { Attempt } from "./attempts.ts";
import type { GoldenCase } from "./golden.ts";

const VALUE_SHOWN = 200;
const FAILED = /fail|error|time|abandon|abort|crash|cancel|truncat|missing|unknown/i;

export function stateOf({ run: { state } }: Attempt): string {
  return typeof state === "string" && state !== "" ? state : "unknown";
}

/** Another state, such as waiting for approval, is no error in a case that names it. A failure always is. */
export function isError(one: GoldenCase, state: string): boolean {
  if (state === "completed") return false;
  if (FAILED.test(state)) return true;
  return one.expect?.["run.state"] !== state && !assertionsOf(one).some((source) => asksFor(state, source));
}

function asksFor(state: string, source: string): boolean {
  const asks = (term: Term): boolean => {
    if (!("left" in term)) return false;
    if (term.kind === "and" || term.kind === "or") return asks(term.left) || asks(term.right);
    const isAboutState = [term.left, term.right].some(
      (side) => side.kind === "path" && side.path === "run.state",
    );
    return (
      isAboutState &&
      (term.kind === "==" || term.kind === "in") &&
      evaluate(term, { run: { state } }) === true
    );
  };
  try {
    return asks(parseAssertion(source));
  } catch {
    return false;
  }
}

function assertionsOf({ assert = [], assertions = [] }: GoldenCase): string[] {
  return [...assert, ...assertions];
}

/** Applies cases' `expect` and `assert`. Cases repeat their assertions, so each is parsed once. */
export class Checker {
  readonly #parsed = new Map<string, Term>();

  /** Why the attempt fails. Empty where it does not. */
  reasons(one: GoldenCase, attempt: Attempt): string[] {
    const { steps, run, problem } = attempt;
    const context = { input: one.input, steps, run };
    const state = stateOf(attempt);
    const reasons: string[] = [];
    if (problem || isError(one, state))
      reasons.push(`the run's state is ${state}${problem ? `: ${problem}` : ""}`);
    for (const [path, wanted] of Object.entries(one.expect ?? {})) {
      const found = valueAt(context, path);
      if (found === undefined) reasons.push(`expect ${path}: the path is missing`);
      else if (!isEqual(found, wanted))
        reasons.push(`expect ${path}: wanted ${shown(wanted)}, and found ${shown(found)}`);
    }
    for (const source of assertionsOf(one)) {
      try {
        const term = this.#parsed.get(source) ?? parseAssertion(source);
        this.#parsed.set(source, term);
        if (!isTruthy(evaluate(term, context))) reasons.push(`assert ${source}: ${whyFalse(term, context)}`);
      } catch (error) {
        if (!(error instanceof AssertionFault)) throw error;
        reasons.push(`assert ${clipped(source)}: ${error.message}`);
      }
    }
    return reasons;
  }
}

function whyFalse(term: Term, context: Json): string {
  if (!("left" in term) || term.left.kind !== "path") return "this does not hold";
  return `the value is ${shown(evaluate(term.left, context))}`;
}

function shown(value: Json): string {
  return clipped(canonicalJson(value));
}

function clipped(text: string): string {
  return text.length > VALUE_SHOWN ? `${text.slice(0, VALUE_SHOWN).toWellFormed()}…` : text;
}
