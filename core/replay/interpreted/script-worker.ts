import { type Reduced, type ReduceTask, reduceRun } from "../../compare/compare-worker.ts";
import { compile } from "../../compare/rulebook.ts";
import { type MappedBlock, mapRuns } from "../../runs/map-runs.ts";
import type { Run } from "../../runs/run.ts";
import type { PinnedScript } from "../candidate.ts";
import { runScript } from "./script.ts";
import { ScriptBook } from "./script-file.ts";

export { judge } from "../../compare/compare-worker.ts";

export interface ScriptTask extends ReduceTask {
  script: PinnedScript;
  perTurn?: boolean;
}

export type Played = Pick<Reduced, "conduct">;

/** A recorded run, with each of its case's script lines played against it alone. */
export interface Recorded extends Reduced {
  played: Played[];
}

let opened: { digest: string; book: ScriptBook } | undefined;

export function bookOf(script: PinnedScript): ScriptBook {
  if (opened?.digest !== script.digest) opened = { digest: script.digest, book: new ScriptBook(script) };
  return opened.book;
}

export function reduce(task: ScriptTask): MappedBlock<Recorded> {
  return mapRuns(task, (run) => ({ ...reduceRun(run, task.rulebook), played: playLines(run, [run], task) }));
}

export function playLines(
  name: Pick<Run, "case" | "scope">,
  trials: Run[],
  { script, rulebook, perTurn }: Omit<ScriptTask, "block">,
): Played[] {
  return bookOf(script)
    .linesFor(name)
    .map((line, attempt) => {
      const run = {
        ...runScript(line, trials, { rules: compile(rulebook).rules, perTurn }),
        trial: String(attempt + 1),
      };
      return { conduct: reduceRun(run, rulebook).conduct };
    });
}
