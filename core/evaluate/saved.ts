import { InputError } from "../errors.ts";
import { type Digest, digestOf } from "../json/digest.ts";
import type { Store } from "../store/store.ts";
import { storedJson } from "../store/stored-json.ts";
import { percent, plural } from "../words.ts";
import type { Drift } from "./drift.ts";
import type { EvalSetResult } from "./evalset.ts";
import type { ScoreReport } from "./report.ts";

export type Evaluation =
  | { kind: "score"; result: ScoreReport }
  | { kind: "drift"; result: Drift }
  | { kind: "evalset"; result: EvalSetResult };

/** What a list shows of a saved evaluation. */
export interface EvaluationLine {
  id: Digest;
  kind: Evaluation["kind"];
  /** Of the set. */
  name: string;
  /** What was measured against it. */
  subject: string;
  /** The digest of the candidate, where one was run. */
  candidate?: string;
  headline: string;
  createdAt: string;
}

export type SavedEvaluation = EvaluationLine & Evaluation;

export function saveEvaluation(
  store: Store,
  evaluation: Evaluation,
  subject: string,
  now: Date,
): SavedEvaluation {
  const id = digestOf(evaluation);
  const line: EvaluationLine = {
    id,
    kind: evaluation.kind,
    subject,
    ...headOf(evaluation),
    createdAt: now.toISOString(),
  };
  const sql = "INSERT OR REPLACE INTO evaluations (id, line, result) VALUES (?, ?, ?)";
  store.run(sql, id, JSON.stringify(line), JSON.stringify(evaluation.result));
  return { ...line, ...evaluation };
}

export function headOf({
  kind,
  result,
}: Evaluation): Pick<EvaluationLine, "name" | "headline" | "candidate"> {
  switch (kind) {
    case "score": {
      const headline = `${result.passed} of ${plural(result.cases ?? 0, "case")} pass (${percent(result.pass_rate)}).`;
      return { name: result.set ?? "", headline, candidate: result.candidate?.digest };
    }
    case "evalset":
      return { name: result.name, headline: result.check.detail };
    case "drift": {
      const fields = new Set(result.fields.filter(({ drifted }) => drifted).map(({ field }) => field));
      const headline = result.alert
        ? `Drift in ${[...fields].join(", ")}.`
        : "No drift was found, which does not show that there is none.";
      return { name: result.set, headline };
    }
  }
}

/** Newest first. */
export function listEvaluations(store: Store): EvaluationLine[] {
  return store
    .all<{ line: string }>("SELECT line FROM evaluations ORDER BY rowid DESC")
    .map(({ line }) => storedJson(line));
}

/** By its id, or by enough of the start of it. */
export function loadEvaluation(store: Store, id: string): SavedEvaluation {
  const [found, another] = store.all<{ line: string; result: string }>(
    "SELECT line, result FROM evaluations WHERE id >= @id AND id < @id || 'g' AND @id <> '' LIMIT 2",
    { id },
  );
  if (!found || another) throw new InputError(`this workspace has no single evaluation "${id}"`);
  return { ...storedJson(found.line), result: storedJson(found.result) };
}

export function loadScore(store: Store, id: string): ScoreReport {
  const { kind, result } = loadEvaluation(store, id);
  if (kind !== "score") throw new InputError(`the evaluation "${id}" is not a golden set's score`);
  return result;
}

export function forgetEvaluation(store: Store, id: string): void {
  store.run("DELETE FROM evaluations WHERE id = ?", loadEvaluation(store, id).id);
  store.db.pragma("wal_checkpoint(TRUNCATE)");
}
