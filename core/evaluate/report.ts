import * as z from "zod";
import { readText } from "../workspace/files.ts";
import { amountSchema as amount, idSchema as id, parseJsonFile } from "../workspace/json-files.ts";

const rate = amount.refine((value) => value <= 1, "expected a number from 0 to 1");
const count = z.int().nonnegative();

const resultSchema = z.object({
  id,
  run_id: z.string().nullish(),
  state: z.string().nullish(),
  passed: z.boolean(),
  reasons: z.array(z.string()).default([]),
  /** The grade of its rubric, where a model gave one. */
  graded: z.unknown().optional(),
  cost_usd: amount.nullish(),
  latency_ms: amount.nullish(),
  /** A held-out case's alias, which also stands for its id unless that was asked for. */
  held_out: z.string().optional(),
  /** Where the case ran more than once. It passes only if every trial does. */
  trials: z.object({ passed: count, of: count.min(1) }).optional(),
});

/** A golden set's scores. Only the three metrics are required, so that other tools' reports can be gated. */
export const reportSchema = z.object({
  set: z.string().optional(),
  version: z.union([z.number(), z.string()]).default(1),
  cases: count.min(1).optional(),
  passed: count.optional(),
  pass_rate: rate,
  cost_usd: amount,
  p50_latency_ms: amount.nullish(),
  error_rate: rate,
  failures: z.array(z.object({ id, reason: z.string().default("") })).optional(),
  results: z.array(resultSchema).optional(),
  /** The completed runs that recorded no cost. */
  uncosted: count.optional(),
  /** The first ids that were in the results and not in the set. */
  unmatched: z.array(z.string()).optional(),
  candidate: z.object({ name: z.string(), digest: z.string().optional() }).optional(),
  /** What the scores depend on besides the candidate, such as the set's digest and the grader's. */
  context: z.record(z.string(), z.string()).optional(),
  /** A program ran with no confinement, so this counts toward no gate. */
  unconfined: z.boolean().optional(),
});

export type ScoreReport = z.infer<typeof reportSchema>;
export type CaseScore = z.infer<typeof resultSchema>;

export function readReport(path: string, name: string = path): ScoreReport {
  return parseJsonFile(readText(path, name), name, reportSchema);
}
