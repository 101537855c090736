import { nativeRun } from "../../../fixtures/script.ts";
import { runsOf } from "../../import/blocks.ts";
import { conductOf } from "../conduct.ts";
import { judgeCase } from "../judge.ts";

export function runOf(steps, fields) {
  const lines = Buffer.from(JSON.stringify(nativeRun(steps, fields)));
  const [run] = runsOf({ file: "runs.jsonl", firstLine: 1, lines });
  return run;
}

/** Each side is a list of runs. */
export function judgeRuns(rules, baseline, candidate) {
  const conducts = (runs) => runs.map((run) => conductOf(run, rules));
  return judgeCase({ case: "case", baseline: conducts(baseline), candidate: conducts(candidate) });
}

/** The outcome in one line, such as "hold: changed 2/3; gaps: unfinished". A finding gives both call numbers. */
export function outline({ verdict, trials: [{ findings, gaps }] }) {
  const found = findings.map(
    (f) => `${f.cause ?? f.kind} ${f.baselineCall ?? "-"}/${f.candidateCall ?? "-"}`,
  );
  const parts = [...found, ...gaps.map((gap) => gap.kind)];
  return parts.length > 0 ? `${verdict}: ${parts.join(", ")}` : verdict;
}
