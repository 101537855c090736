import pLimit from "p-limit";
import { taskOf } from "../../compare/pairing.ts";
import type { SideName } from "../../compare/result.ts";
import type { Digest } from "../../json/digest.ts";
import { isObject, type JsonObject, parseJson } from "../../json/exact.ts";
import type { Candidate } from "../../replay/candidate.ts";
import { checkFields, outputOf } from "../../replay/outputs.ts";
import { openRunner } from "../../replay/runner.ts";
import { compareSides } from "../../review/compare-sides.ts";
import { answerOf, type Run } from "../../runs/run.ts";
import type { SideRef } from "../../store/comparisons.ts";
import { WRAPPING } from "../../store/packed-run.ts";
import { SideWriter } from "../../store/sides.ts";
import type { Store } from "../../store/store.ts";
import { isAlive } from "../../workspace/is-alive.ts";
import type { Desk } from "../desk.ts";
import type { History } from "../history.ts";
import { loadDefinition } from "../stored/definitions.ts";
import { harvest, shadowCase, shadowFiles } from "../stored/harvest.ts";
import { caseOf } from "./queue.ts";
import { PATIENCE } from "./spans.ts";

const RUNS_PER_BATCH = 500;
const CONCURRENCY = 4;

interface Waiting {
  digest: Digest;
  side: SideName;
  pair: string;
  heardAt: number;
  writer: number | null;
}

type Pair<T> = Partial<Record<SideName, T>>;

export interface Judging {
  /** How long live runs gather, in milliseconds, before they are judged as one comparison. */
  gather: number;
  signal?: AbortSignal;
}

/** Compares the candidate with the live runs that wait for it, and returns how many there were. */
export async function judgeWaiting(
  desk: Desk,
  history: History,
  { gather, signal }: Judging,
): Promise<number> {
  const { store } = desk.site;
  const { subject, manifest } = history;
  const definition = loadDefinition(store, subject);
  const isLocal = manifest.shadow === "local";
  if (isLocal && (!definition || definition.unconfirmed)) return 0;
  let judged = 0;
  for (;;) {
    const pairs = store.write(() => claim(desk, history, gather));
    if (pairs.length === 0) return judged;
    const digests = JSON.stringify(pairs.flatMap(Object.values).map(({ digest }) => digest));
    const update = (set: string): unknown =>
      store.run(
        `UPDATE shadow_runs SET ${set} WHERE candidate = ? AND digest IN (SELECT value FROM json_each(?))`,
        subject,
        digests,
      );
    try {
      const runs = pairs.map((pair) => loadPair(store, subject, pair));
      if (isLocal && definition) await runOn(runs, definition.candidate, desk, signal);
      else for (const pair of runs) checkOutput(pair, history, definition?.candidate);
      await compare(desk, history, runs);
      update("run = NULL");
    } finally {
      update("writer = NULL");
    }
    judged += pairs.length;
  }
}

/** The next batch, if it is due. No other process takes it meanwhile, so no model is paid twice. */
function claim(
  { site: { store }, now }: Desk,
  { subject, manifest }: History,
  gather: number,
): Pair<Waiting>[] {
  const sql = `SELECT digest, side, pair, heard_at AS heardAt, writer FROM shadow_runs INDEXED BY waiting_shadow_runs
    WHERE candidate = ? AND run NOT NULL ORDER BY rowid`;
  const free = store.all<Waiting>(sql, subject).filter(({ writer }) => !isAlive(writer));
  const pairs = [...Map.groupBy(free, ({ pair }) => pair).values()].flatMap((same) => {
    const { baseline = [], candidate = [] } = Object.groupBy(same, ({ side }) => side);
    return Array.from({ length: Math.max(baseline.length, candidate.length) }, (_, at) => ({
      ...(baseline[at] && { baseline: baseline[at] }),
      ...(candidate[at] && { candidate: candidate[at] }),
    }));
  });
  const age = ({ baseline, candidate }: Pair<Waiting>): number =>
    Math.max(0, now - ((baseline ?? candidate)?.heardAt ?? now));
  // A side that never comes is a gap. Leaving it out would let a runtime send only its agreements.
  const ready = pairs
    .filter(
      (pair) => manifest.shadow === "local" || (pair.baseline && pair.candidate) || age(pair) >= PATIENCE,
    )
    .slice(0, RUNS_PER_BATCH);
  if (ready.length < RUNS_PER_BATCH && !ready.some((pair) => age(pair) >= gather)) return [];
  for (const { digest } of ready.flatMap(Object.values))
    store.run(
      "UPDATE shadow_runs SET writer = ? WHERE candidate = ? AND digest = ?",
      process.pid,
      subject,
      digest,
    );
  return ready;
}

interface Live extends Pair<Run> {
  name: string;
}

function loadPair(store: Store, subject: Digest, pair: Pair<Waiting>): Live {
  const [baseline, candidate] = [pair.baseline, pair.candidate].map((waiting) => {
    const sql = "SELECT run FROM shadow_runs WHERE candidate = ? AND digest = ?";
    const row = waiting && store.get<{ run: string }>(sql, subject, waiting.digest);
    return row && (parseJson(row.run, WRAPPING) as unknown as Run);
  });
  const name = shadowCase(
    caseOf((baseline ?? candidate) as Run),
    (pair.baseline ?? pair.candidate)?.digest ?? "",
  );
  return { name, baseline, candidate };
}

/** Its calls are answered from the live run's own results, so no write is repeated. */
async function runOn(
  pairs: Live[],
  candidate: Candidate,
  { situation }: Desk,
  signal?: AbortSignal,
): Promise<void> {
  await using runner = await openRunner(candidate, {
    rules: situation.rules,
    askModel: true,
    concurrency: CONCURRENCY,
    signal,
  });
  const limit = pLimit(CONCURRENCY);
  try {
    await limit.map(pairs, async (pair) => {
      const { baseline } = pair;
      if (baseline) pair.candidate = await runner.run({ recorded: { ...baseline, case: caseOf(baseline) } });
    });
  } finally {
    limit.clearQueue();
  }
}

/** A deterministic candidate answers for its output too, even when the runtime ran it. */
function checkOutput(pair: Live, { manifest: { type } }: History, definition?: Candidate): void {
  const { baseline, candidate } = pair;
  if (!baseline || !candidate || (type !== "artifact" && type !== "hybrid" && type !== "component")) return;
  const fieldsOf = (run: Run): JsonObject => {
    const output = outputOf(run);
    return isObject(output) ? output : { answer: output ?? answerOf(run) ?? null };
  };
  const modelFields = definition?.spec.kind === "hybrid" ? definition.spec.modelFields : {};
  const prose = Object.keys(modelFields).filter((name) => modelFields[name]?.compare === "prose");
  const fields = checkFields(fieldsOf(candidate), fieldsOf(baseline), prose);
  pair.candidate = { ...candidate, replay: { kind: type, task: taskOf(candidate), fields } };
}

async function compare(
  { site: { store }, tools, situation }: Desk,
  history: History,
  pairs: Live[],
): Promise<void> {
  const sideOf = (which: SideName, name: string): SideRef => {
    using side = new SideWriter(store);
    side.add(pairs.flatMap(({ name, [which]: run }) => (run ? { ...run, case: name } : [])));
    return side.publish(name, "shadow");
  };
  const sides = {
    baseline: sideOf("baseline", "live traffic"),
    candidate: sideOf("candidate", `${history.manifest.name} in shadow`),
  };
  const recipe = { tools, packs: situation.packs, pairs: [], candidateFiles: shadowFiles(history) };
  await compareSides(store, { ...sides, ...recipe }, situation.trust.now);
  harvest(store, [history]);
}
