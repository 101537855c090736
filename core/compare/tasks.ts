import type { Conduct } from "./conduct.ts";

// Runs that share a case may be different tasks, such as the turns of a chat, unless their labels make them trials.

interface Recorded {
  conduct: Conduct;
}

function areTrials(runs: Recorded[]): boolean {
  if (runs.length < 2) return true;
  const labels = new Set(runs.flatMap(({ conduct }) => (conduct.replay ? [] : [conduct.trial])));
  return labels.size > 1 && !labels.has(undefined);
}

/** Where some baseline runs were given what the candidate was, only those. */
export function ofSameTask<T extends Recorded>(baselines: T[], candidate: Conduct): T[] {
  if (areTrials(baselines)) return baselines;
  return (["task", "input", "prompt"] as const).reduce((left, given) => {
    const alike = left.filter(({ conduct }) => conduct[given] === candidate[given]);
    return alike.length > 0 ? alike : left;
  }, baselines);
}

/** Whether the candidate was given some of the baseline's tasks word for word, and not the others. */
export function leavesOutTask(baselines: Recorded[], candidates: Conduct[]): boolean {
  // A script is given nothing: it says what to do in its case, and is tried on each run.
  if (areTrials(baselines) || candidates.every(({ replay }) => replay?.kind === "script")) return false;
  const given = ({ task, input }: Conduct): string => `${task} ${input}`;
  const [wanted, tried] = [
    new Set(baselines.map(({ conduct }) => given(conduct))),
    new Set(candidates.map(given)),
  ];
  return tried.size < wanted.size && tried.isSubsetOf(wanted);
}
