import { type CelInput, type CelResult, celEnv, parse, plan } from "@bufbuild/cel";
import { isObject, type Json } from "../json/exact.ts";

/** What a condition can see of a call. */
export interface CallFacts {
  args?: Json;
  text?: string;
  result?: Json;
  isError: boolean;
}

/** Undefined where the expression fails, or gives anything but true or false. */
export type Condition = (facts: CallFacts) => boolean | undefined;

const environment = celEnv();

export function compileExpression(source: string): (bindings: Record<string, CelInput>) => CelResult {
  return plan(environment, parse(source));
}

export function compileCondition(source: string): Condition {
  const program = compileExpression(source);
  // Converting a large result costs more than evaluating, so only what is mentioned is bound.
  const names = (["args", "text", "result", "isError"] as const).filter((name) => source.includes(name));
  const readsResult = /(?<![\w.])result\b/.test(source.replace(/"[^"]*"|'[^']*'/g, ""));
  return (facts) => {
    const bindings: Record<string, CelInput> = {};
    for (const name of names) {
      const value = facts[name];
      if (value !== undefined) bindings[name] = toCel(value);
    }
    const value = program(bindings);
    // `has(result.x)` is false of a result that was cut short, which says nothing of what it held.
    if (
      value === false &&
      readsResult &&
      facts.result === undefined &&
      /^\s*\{\s*["']/.test(facts.text ?? "")
    )
      return undefined;
    return typeof value === "boolean" ? value : undefined;
  };
}

/** Whole numbers become CEL integers, so that `args.count + 1` works and large ids stay exact. */
export function toCel(value: Json): CelInput {
  if (Array.isArray(value)) return value.map(toCel);
  if (isObject(value)) return new Map(Object.entries(value).map(([key, item]) => [key, toCel(item ?? null)]));
  if (typeof value !== "number" && !JSON.isRawJSON(value)) return value;
  const digits = JSON.stringify(value);
  return /^-?\d{1,19}$/.test(digits) ? BigInt(digits) : Number(digits);
}
