import { type FileComparison, judgeAll, reduceSide } from "../../compare/compare-files.ts";
import { type Case, pairRuns } from "../../compare/pairing.ts";
import type { Rulebook } from "../../compare/rulebook.ts";
import { requireRereadable, sizeOf } from "../../import/bytes/files.ts";
import { readBlocks } from "../../import/source.ts";
import { isUnreadable, type Run } from "../../runs/run.ts";
import { type SideInput, selectedRuns } from "../../runs/side.ts";
import { Crew } from "../../threads/crew.ts";
import type { PinnedScript } from "../candidate.ts";
import { bookOf, type Played, playLines, type Recorded, reduce, type ScriptTask } from "./script-worker.ts";

/** Replays a script against a baseline as it streams by, and judges the result. Nothing is stored. */
export async function replayScript(
  input: SideInput,
  script: PinnedScript,
  rulebook: Rulebook,
  perTurn?: boolean,
): Promise<FileComparison> {
  const task = { input, script, perTurn, rulebook: JSON.stringify(rulebook) };
  using crew = new Crew("script-worker");
  await crew.hire(await sizeOf(input));
  const book = bookOf(script);
  const { runs, unreadable } = await reduceSide(crew, reduce, task);
  const cases = book.withStrays(pairRuns(runs, []));

  const played = new Map<Case<Recorded>, Played[]>();
  for (const one of cases) {
    const [only, another] = one.baseline;
    if (only?.case !== undefined && !another) played.set(one, only.played);
  }
  const open = cases.filter((one) => !played.has(one));
  for await (const [one, trials] of trialsOf(open, runs, task)) played.set(one, playLines(one, trials, task));
  const paired = cases.map((one) => ({ ...one, candidate: played.get(one) ?? [] }));
  return await judgeAll(crew, paired, { baseline: unreadable, candidate: [] });
}

/** Reads again the runs of those cases that need all their trials at once, and holds each case only until it is whole. */
async function* trialsOf(
  cases: Case<Recorded>[],
  runs: Recorded[],
  { input }: Pick<ScriptTask, "input">,
): AsyncGenerator<[Case<Recorded>, Run[]]> {
  for (const one of cases) if (one.baseline.length === 0) yield [one, []];
  const caseOf = new Map(cases.flatMap((one) => one.baseline.map((run) => [run, one])));
  const gathered = new Map<Case<Recorded>, Run[]>();
  if (caseOf.size === 0) return;
  await requireRereadable(input);
  let position = 0;
  for await (const block of readBlocks(input)) {
    for (const run of selectedRuns(block, input)) {
      const one = isUnreadable(run) ? undefined : caseOf.get(runs[position++] as Recorded);
      if (!one) continue;
      const trials = [...(gathered.get(one) ?? []), { ...(run as Run), case: one.case }];
      gathered.set(one, trials);
      if (trials.length === one.baseline.length && gathered.delete(one)) yield [one, trials];
    }
  }
}
