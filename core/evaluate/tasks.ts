import { basename } from "node:path";
import type { Source } from "../import/source.ts";
import type { Context } from "../jobs/task.ts";
import { packEdit } from "../policy/edit.ts";
import { flipReport } from "../policy/review.ts";
import { needsConsent } from "../replay/disclosure.ts";
import { rulesIn } from "../semantics/semantics.ts";
import { storedRuns } from "../store/sides.ts";
import type { Store } from "../store/store.ts";
import { semanticsText } from "../workspace/tools.ts";
import { type DriftRequest, measureDrift } from "./drift.ts";
import { type EvalSetRequest, runEvalSet } from "./evalset.ts";
import { type Evaluation, saveEvaluation } from "./saved.ts";
import { planScore, runScore, type ScoreRequest } from "./scoring.ts";

function save(store: Store, evaluation: Evaluation, { path, name = path }: Source): { id: string } {
  return { id: saveEvaluation(store, evaluation, basename(name), new Date()).id };
}

export const EVALUATE_TASKS = {
  /** Until `consent` names what would be run and sent, it answers with that and does nothing. */
  async score({ store, onProgress }: Context, { consent, ...request }: ScoreRequest & { consent?: string }) {
    const plan = await planScore(request);
    const { disclosure } = plan;
    if (needsConsent(disclosure) && consent !== disclosure.digest) return { disclosure };
    const result = await runScore(plan, onProgress);
    return save(store, { kind: "score", result }, { path: result.candidate?.name ?? "" });
  },
  drift: async ({ store }: Context, request: DriftRequest) =>
    save(store, { kind: "drift", result: await measureDrift(request) }, request.recent),
  evalset: async ({ store }: Context, request: EvalSetRequest) =>
    save(store, { kind: "evalset", result: await runEvalSet(request) }, request.outcomes ?? request.set),
  packFlips({ workspace, store, onProgress }: Context, { file, text }: { file: string; text: string }) {
    const rules = rulesIn(semanticsText(workspace));
    return flipReport(storedRuns(store, onProgress), packEdit(workspace, file, text), rules);
  },
};
