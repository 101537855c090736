import type { Source } from "../import/source.ts";
import type { Context } from "../jobs/task.ts";
import { type Readiness, ReadinessTally, readinessOf } from "../runs/readiness.ts";
import { rulesIn } from "../semantics/semantics.ts";
import { type Candidate, loadCandidate, pinCandidate } from "./candidate.ts";
import type { CandidateKind, SpecOf } from "./candidate-format.ts";
import { type Disclosure, disclosureOf, requireConsent } from "./disclosure.ts";
import { findConfinement } from "./process/confinement.ts";
import { needsPrompt } from "./readiness.ts";
import { casesOf, recordingsOf } from "./stored/agenda.ts";
import { candidatesOf, prepareReplay, type ReplayPlan } from "./stored/replays.ts";
import { type Limits, runReplay } from "./stored/sitting.ts";

/** A file, or a model that was described in the app's form. */
type Chosen = { file: Source } | { spec: SpecOf<"model"> };

export interface PlanRequest extends Omit<ReplayPlan, "candidate" | "noise"> {
  candidate: Chosen;
  noise?: Chosen;
}

/** What a person should know before a replay starts. */
export interface ReplayPreview {
  candidate: { name: string; kind: CandidateKind };
  cases: number;
  readiness: Readiness;
  disclosure: Disclosure;
  /** Why its program could not be confined here. */
  cannotConfine?: string;
}

export const REPLAY_TASKS = {
  previewReplay,
  prepareReplay: async ({ store }: Context, request: PlanRequest & { consent: string }) => {
    const plan = await planOf(request);
    requireConsent(candidatesOf(plan), request.consent);
    return { id: prepareReplay(store, plan, new Date()) };
  },
  runReplay: ({ store, onProgress }: Context, { id, ...limits }: Limits & { id: string }) =>
    runReplay(store, id, new Date(), limits, onProgress),
};

async function previewReplay({ store, onProgress }: Context, request: PlanRequest): Promise<ReplayPreview> {
  const plan = await planOf(request);
  const { candidate } = plan;
  const rules = rulesIn(plan.tools);
  const cases = casesOf(store, plan);
  const tally = new ReadinessTally();
  cases.forEach((one, at) => {
    onProgress(at / cases.length);
    for (const run of recordingsOf(store, one))
      tally.add(one.case, readinessOf(run, rules, needsPrompt(candidate)));
  });
  const confinement = candidate.program && (await findConfinement());
  return {
    candidate: { name: candidate.name, kind: candidate.spec.kind },
    cases: cases.length,
    readiness: tally.readiness,
    disclosure: disclosureOf(candidatesOf(plan)),
    cannotConfine: typeof confinement === "string" ? confinement : undefined,
  };
}

async function planOf({
  candidate,
  noise,
  consent: _consent,
  ...rest
}: PlanRequest & { consent?: string }): Promise<ReplayPlan> {
  return { ...rest, candidate: await pin(candidate), noise: noise && (await pin(noise)) };
}

async function pin(chosen: Chosen): Promise<Candidate> {
  if ("spec" in chosen) return pinCandidate(chosen.spec, ".", "the model");
  return loadCandidate(chosen.file.path, chosen.file.name);
}
