import { type RunReadiness, readinessOf } from "../runs/readiness.ts";
import { type Run, titleOf } from "../runs/run.ts";
import { scoresOf } from "../runs/selection.ts";
import { type Conduct, conductOf } from "./conduct.ts";
import { compile } from "./rulebook.ts";

/** All that a stored comparison needs of a run. It is plain JSON, and the same under any case or trial. */
export interface Brief {
  conduct: Conduct;
  title?: string;
  scores: [name: string, score: number][];
  readiness: RunReadiness;
}

export function briefOf(run: Run, rulebook: string): Brief {
  const { rules, packs } = compile(rulebook);
  const scores = [...scoresOf(run)];
  // A stored run has its keys in order, and a new one may not.
  if (!Array.isArray(run.evals)) scores.sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    conduct: conductOf({ ...run, trial: undefined }, rules, packs),
    title: titleOf(run),
    scores,
    readiness: readinessOf(run, rules),
  };
}
