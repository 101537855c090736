import { basename } from "node:path";
import { measureDrift } from "../../core/evaluate/drift.ts";
import { runEvalSet } from "../../core/evaluate/evalset.ts";
import { type Evaluation, saveEvaluation } from "../../core/evaluate/saved.ts";
import { planScore, runScore } from "../../core/evaluate/scoring.ts";
import type { Source } from "../../core/import/source.ts";
import { Store } from "../../core/store/store.ts";
import { writeAtomically } from "../../core/workspace/atomic.ts";
import {
  type BudgetOptions,
  budgetOf,
  type GlobalOptions,
  nearbyWorkspace,
  workspaceOf,
} from "../options.ts";
import { EXIT, print, progressUntil, short, tell } from "../output.ts";
import { evaluationLines } from "../text/evaluation.ts";
import { untilStopped } from "../until-stopped.ts";
import { getConsent } from "./consent.ts";
import { semanticsFor } from "./semantics.ts";

interface SaveOptions extends GlobalOptions {
  save?: boolean;
}

interface ScoreOptions
  extends SaveOptions,
    BudgetOptions,
    Partial<Record<"results" | "runs" | "caseFrom" | "candidate" | "grader" | "out" | "tools", string>> {
  golden: string;
  showHeldOut?: boolean;
}

function sourceOf(path: string | undefined): Source | undefined {
  return path === undefined ? undefined : { path };
}

export async function score(options: ScoreOptions): Promise<void> {
  const { runs, caseFrom, trials, concurrency, unconfined, showHeldOut, out } = options;
  const plan = await planScore({
    golden: { path: options.golden },
    results: sourceOf(options.results),
    runs: runs === undefined ? undefined : { path: runs, caseFrom },
    candidate: sourceOf(options.candidate),
    grader: sourceOf(options.grader),
    tools: semanticsFor(options.tools, nearbyWorkspace(options)).text,
    budget: budgetOf(options),
    ...{ trials, concurrency, unconfined, showHeldOut },
  });
  await getConsent(plan.disclosure, options);
  const result = await untilStopped((stop) => runScore(plan, progressUntil(stop, "Scoring")));
  if (out !== undefined) writeAtomically(out, `${JSON.stringify(result, null, 2)}\n`);
  finish({ kind: "score", result }, result.candidate?.name ?? "", options);
}

export async function drift(path: string, options: SaveOptions & { golden: string }): Promise<void> {
  const result = await measureDrift({ golden: { path: options.golden }, recent: { path } });
  if (result.alert) process.exitCode = EXIT.hold;
  finish({ kind: "drift", result }, path, options);
}

export async function evalset(
  path: string,
  outcomes: string | undefined,
  options: SaveOptions & { byName?: boolean },
): Promise<void> {
  const result = await runEvalSet({ set: { path }, outcomes: sourceOf(outcomes), byName: options.byName });
  process.exitCode = EXIT[result.verdict];
  finish({ kind: "evalset", result }, outcomes ?? path, options);
}

function finish(evaluation: Evaluation, subject: string, options: SaveOptions): void {
  print(options, evaluation.result, () => evaluationLines(evaluation));
  if (!options.save) return;
  using store = new Store(workspaceOf(options));
  tell([`Saved as ${short(saveEvaluation(store, evaluation, basename(subject), new Date()).id)}.`]);
}
