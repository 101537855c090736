import * as z from "zod";
import type { Source } from "../import/source.ts";
import { isObject, type Json, type JsonObject } from "../json/exact.ts";
import { outputOf } from "../replay/outputs.ts";
import { readRuns } from "../runs/read-runs.ts";
import { flawsIn, unnaturalEnd } from "../runs/readiness.ts";
import { answerOf, type Run } from "../runs/run.ts";
import type { SideInput } from "../runs/side.ts";
import { Facts, looksLikeError } from "../semantics/outcome.ts";
import type { Rules } from "../semantics/rules.ts";
import { amountSchema, idSchema, readJsonLines } from "../workspace/json-files.ts";

/** One try at a golden case, as its checks see it. */
export interface Attempt {
  id: string;
  runId?: string;
  steps: JsonObject;
  run: JsonObject;
  costUsd?: number;
  latencyMs?: number;
  /** Why it cannot pass, whatever its checks say. */
  problem?: string;
}

const object = z.custom<JsonObject>(isObject, "expected an object").meta({ type: "object" });

export const resultLineSchema = z.object({
  id: idSchema,
  run_id: idSchema.nullish(),
  steps: z.union([object, z.array(object)], "expected an object of steps by id, or a list of them").nullish(),
  run: object.nullish(),
  cost_usd: amountSchema.nullish(),
  latency_ms: amountSchema.nullish(),
});

/** Lines that share an id are trials of one case. */
export async function* recordedAttempts(source: Source): AsyncGenerator<Attempt> {
  for await (const { value } of readJsonLines(source, resultLineSchema)) {
    const run = value.run ?? {};
    yield {
      id: value.id,
      runId: value.run_id ?? (typeof run.run_id === "string" ? run.run_id : undefined),
      steps: stepsById(value.steps ?? {}),
      run,
      costUsd: value.cost_usd ?? undefined,
      latencyMs: value.latency_ms ?? undefined,
    };
  }
}

export async function* importedAttempts(input: SideInput, rules: Rules): AsyncGenerator<Attempt> {
  for await (const run of readRuns(input)) yield attemptOf(run, rules);
}

/** A run's steps are its output's `steps`, or else its output's fields, and the last call to each tool. */
export function attemptOf(run: Run, rules: Rules): Attempt {
  const output = outputOf(run) ?? answerOf(run) ?? null;
  const steps = new Map(Object.entries(isObject(output) ? stepsOfOutput(output) : {}));
  for (const [tool, calls] of Map.groupBy(run.calls, (call) => call.tool)) {
    const facts = new Facts(calls.at(-1) as Run["calls"][number]);
    const { args: input, result, text } = facts;
    const state = text === undefined || looksLikeError(text, facts) ? "failed" : "completed";
    steps.set(tool, { state, input, output: result === undefined ? text : result, calls: calls.length });
  }
  const unnatural = unnaturalEnd(run, rules);
  const state = unnatural ? (run.status ?? "truncated") : "completed";
  return {
    id: run.case ?? "",
    steps: Object.fromEntries(steps),
    run: { state, output, calls: run.calls.map(({ tool }) => tool) },
    costUsd: run.costUsd,
    latencyMs: run.latencyMs,
    problem:
      run.replay?.stop?.detail ??
      unnatural ??
      flawsIn(run, rules)[0] ??
      (run.replay?.nonDeterministic && "two runs of this case gave different results"),
  };
}

function stepsOfOutput(output: JsonObject): JsonObject {
  const { steps } = output;
  if (isObject(steps) || (Array.isArray(steps) && steps.every(isObject))) return stepsById(steps);
  return Object.fromEntries(
    Object.entries(output).map(([id, value]) => [id, { state: "completed", output: value }]),
  );
}

function stepsById(steps: JsonObject | JsonObject[]): JsonObject {
  return Array.isArray(steps)
    ? Object.fromEntries(steps.map((step): [string, Json] => [String(step.id), step]))
    : steps;
}
