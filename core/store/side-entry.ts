import { briefOf } from "../compare/brief.ts";
import { taskOf } from "../compare/pairing.ts";
import { type BlockTask, type MappedBlock, mapRuns } from "../runs/map-runs.ts";
import { type Traits, traitsOf } from "../runs/profile.ts";
import type { Run } from "../runs/run.ts";
import { type PackedRun, packRun } from "./packed-run.ts";

/** A run made ready for a side, so that the transaction that adds it can be brief. */
export interface SideEntry {
  run: PackedRun;
  /** What it pairs by, as JSON. */
  label: string;
  /** Its line in the list that the side's digest is of. */
  listed: string;
  traits: Traits;
  /** As JSON. */
  brief?: string;
}

export function entryOf(run: Run, rulebook?: string): SideEntry {
  const packed = packRun(run);
  return {
    run: packed,
    label: JSON.stringify({ case: run.case, trial: run.trial, scope: run.scope, task: taskOf(run) }),
    listed: JSON.stringify([run.case ?? null, run.trial ?? null, packed.digest]),
    traits: traitsOf(run),
    brief: rulebook && JSON.stringify(briefOf(run, rulebook)),
  };
}

export function entriesIn(task: BlockTask & { rulebook?: string }): MappedBlock<SideEntry> {
  return mapRuns(task, (run) => entryOf(run, task.rulebook));
}
