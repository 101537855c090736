import { type Label, taskName, taskOf } from "../compare/pairing.ts";
import { readBlocks } from "../import/source.ts";
import { canonicalRequest } from "../runs/digest.ts";
import { type Profile, Profiler, traitsOf } from "../runs/profile.ts";
import { type Readiness, ReadinessTally, readinessOf } from "../runs/readiness.ts";
import { isUnreadable, type Run, type Unreadable } from "../runs/run.ts";
import { requireRuns, type SideInput, selectedRuns } from "../runs/side.ts";
import type { Rules } from "../semantics/rules.ts";

export interface Inspection {
  format: string;
  profile: Profile;
  readiness: Readiness;
  /** How many runs name their case, and how many will pair by their user messages. */
  naming: { byCase: number; byMessages: number };
  problems: string[];
  labels: Label[];
}

/** Reads a side without storing it. Each run goes to `onRun` as it is read, so any size fits in memory. */
export async function inspect(
  input: SideInput,
  rules: Rules,
  onRun?: (run: object) => void | Promise<void>,
): Promise<Inspection> {
  const [profiler, tally] = [new Profiler(), new ReadinessTally()];
  const labels: Label[] = [];
  const unreadable: Unreadable[] = [];
  let format = "";
  for await (const block of readBlocks(input)) {
    format = block.format;
    for (const run of selectedRuns(block, input)) {
      if (isUnreadable(run)) {
        unreadable.push(run);
        continue;
      }
      const label = { case: run.case, scope: run.scope, task: taskOf(run) };
      const name = run.case ?? taskName(label);
      labels.push(label);
      profiler.add(traitsOf(run));
      tally.add(name, readinessOf(run, rules));
      await onRun?.(asRead(run, name));
    }
  }
  requireRuns(input, labels.length, unreadable);
  const byCase = labels.filter((label) => label.case !== undefined).length;
  return {
    format,
    profile: profiler.profile,
    readiness: tally.readiness,
    naming: { byCase, byMessages: labels.length - byCase },
    problems: unreadable.map(({ problem }) => problem),
    labels,
  };
}

/** Arguments are JSON values here. They are null where unrecorded, or unreadable and then kept as text. */
function asRead({ calls, ...run }: Run, name: string): object {
  return {
    ...run,
    case: name,
    calls: calls.map((call) => {
      const { args = null, unreadable } = canonicalRequest(call);
      return {
        ...call,
        args,
        unreadableArgs: unreadable,
        result: call.result ?? null,
        isError: call.isError ?? false,
      };
    }),
  };
}
