import { taskName, taskOf } from "../../compare/pairing.ts";
import { requireRereadable } from "../../import/bytes/files.ts";
import { readBlocks, runsOf, type Source } from "../../import/source.ts";
import { digestOf } from "../../json/digest.ts";
import { partsOf } from "../../runs/digest.ts";
import { type Run, requireReadable } from "../../runs/run.ts";
import type { Store } from "../../store/store.ts";
import type { Assessment } from "../assess.ts";
import type { Desk } from "../desk.ts";
import { SHADOW_DAYS } from "../evidence.ts";
import type { History } from "../history.ts";
import { isSameScope } from "../scope.ts";
import { DAY, SKEW } from "../time.ts";

export interface RunReceipt {
  queued: number;
  repeated: number;
  /** How many runs count for no candidate, by reason. */
  ignored: Record<string, number>;
}

export function noRuns(): RunReceipt {
  return { queued: 0, repeated: 0, ignored: {} };
}

/** While it serves, live runs may be its own, and it would only agree with itself. */
export function isShadowing({ history: { exit, place }, refusal }: Assessment): boolean {
  return !exit && place.shadowSince !== undefined && refusal !== undefined;
}

export function caseOf(run: Run): string {
  return run.case ?? taskName({ task: taskOf(run) });
}

/** Keeps each live run for every candidate that it counts for, until it is judged. */
export function enqueue(desk: Desk, runs: Run[], now: number, receipt: RunReceipt = noRuns()): RunReceipt {
  const { store } = desk.site;
  const shadowing = desk.assessments.filter(isShadowing).map(({ history }) => history);
  store.write(() => {
    for (const run of runs) {
      const takers = takersOf(run, shadowing, now);
      if (typeof takers === "string") {
        receipt.ignored[takers] = (receipt.ignored[takers] ?? 0) + 1;
        continue;
      }
      const side = stated(run, "shadowOf") === undefined ? "baseline" : "candidate";
      const pair = digestOf([caseOf(run), run.trial ?? null]);
      const { digest } = partsOf(run);
      const row = [
        side === "baseline" ? digest : digestOf([digest, pair]),
        side,
        pair,
        now,
        JSON.stringify(run),
      ];
      const sql = "INSERT OR IGNORE INTO shadow_runs VALUES (?, ?, ?, ?, ?, NULL, ?)";
      const added = takers.filter(({ subject }) => store.run(sql, subject, ...row).changes > 0);
      receipt[added.length > 0 ? "queued" : "repeated"]++;
    }
  });
  return receipt;
}

/** A field of a native run, or an attribute of a trace's root span. */
function stated({ fields }: Run, name: "shadowOf" | "taskClass"): unknown {
  return fields?.[name] ?? fields?.[`countersign.${name}`];
}

/** The candidates that a run counts for, or why there are none. */
function takersOf(run: Run, shadowing: History[], now: number): History[] | string {
  const startedAt = Date.parse(run.startedAt ?? "");
  if (Number.isNaN(startedAt)) return "it has no startedAt";
  if (startedAt > now + SKEW) return "it starts in the future";
  if (startedAt < now - SHADOW_DAYS * DAY) return `it is more than ${SHADOW_DAYS} days old`;
  const [shadowOf, taskClass] = [stated(run, "shadowOf"), stated(run, "taskClass")];
  const inScope = shadowing.filter(
    ({ manifest }) =>
      isSameScope(manifest.scope, run.scope) && (taskClass ?? manifest.taskClass) === manifest.taskClass,
  );
  if (inScope.length === 0) return "no candidate in shadow has its scope and task class";
  const meant = inScope.filter(
    ({ id, manifest }) => shadowOf === undefined || (id === shadowOf && manifest.shadow === "runtime"),
  );
  if (meant.length === 0) return "its shadowOf names no candidate whose runtime sends both sides";
  const begun = meant.filter(({ place: { shadowSince = Infinity } }) => startedAt > shadowSince);
  return begun.length > 0 ? begun : "it started before shadow began";
}

/** Queues a file or folder of live runs. It is read through first: one run that is lost might be a failure. */
export async function importLiveRuns(
  desk: Desk,
  source: Source,
  now: number,
  onBlock?: () => void,
): Promise<RunReceipt> {
  async function* batches(): AsyncGenerator<Run[]> {
    for await (const block of readBlocks(source)) {
      onBlock?.();
      yield [...runsOf(block)].map(requireReadable);
    }
  }
  await requireRereadable(source);
  for await (const _checked of batches());
  const receipt = noRuns();
  for await (const runs of batches()) enqueue(desk, runs, now, receipt);
  return receipt;
}

export function waitingRuns(store: Store, { subject }: History): number {
  const sql = "SELECT count(*) AS runs FROM shadow_runs WHERE candidate = ? AND run NOT NULL";
  return store.get<{ runs: number }>(sql, subject)?.runs ?? 0;
}
