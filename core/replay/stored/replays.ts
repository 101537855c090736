import { randomBytes } from "node:crypto";
import { InputError } from "../../errors.ts";
import { type Digest, digestOf } from "../../json/digest.ts";
import { packsDigest, parsePacks } from "../../policy/pack-format.ts";
import { parseSemantics } from "../../semantics/semantics.ts";
import type { SideRef } from "../../store/comparisons.ts";
import { loadSide } from "../../store/sides.ts";
import type { Store } from "../../store/store.ts";
import { storedJson } from "../../store/stored-json.ts";
import { isAlive } from "../../workspace/is-alive.ts";
import type { Candidate } from "../candidate.ts";
import type { CandidateKind } from "../candidate-format.ts";
import { type Coverage, coverageOf } from "../coverage.ts";
import { type Budget, NO_SPEND, type Pause, type Spend } from "../meter.ts";
import type { Snapshot } from "../snapshot.ts";

/** What a replay is of. It stays the same from one sitting to the next. */
export interface ReplayPlan {
  baseline: SideRef;
  /** The text of the tool semantics. */
  tools: string;
  /** The texts of the policy packs. See `workspacePacks`. */
  packs: string[];
  candidate: Candidate;
  /** The baseline's own model or agent, to run again beside the candidate and so measure noise. */
  noise?: Candidate;
  /** How often a model or agent tries each case. */
  trials?: number;
  perTurn?: boolean;
  unconfined?: boolean;
}

export interface ReplayStatus {
  version: 1;
  candidate: { name: string; kind: CandidateKind; digest: Digest };
  baseline: SideRef;
  createdAt: string;
  /** A task is one run of one case. */
  tasks: number;
  done: number;
  spend: Spend;
  /** The limits of its latest sitting. */
  budget: Budget;
  concurrency?: number;
  coverage: Coverage;
  snapshot?: Snapshot;
  pause?: Pause;
  /** The id of the comparison that it ended in. */
  comparison?: Digest;
}

export interface Replay extends ReplayStatus {
  id: string;
  state: "running" | "paused" | "finished";
}

interface Row {
  id: string;
  candidate: number | null;
  writer: number | null;
  status: string;
}

const COLUMNS = "id, candidate, writer, status";

/** The id of the unfinished replay of exactly this plan, which is made if there is none. Nothing runs yet. */
export function prepareReplay(store: Store, plan: ReplayPlan, now: Date): string {
  const { baseline, candidate, noise } = plan;
  requireSound(plan);
  const key = digestOf({
    baseline: baseline.digest,
    semantics: parseSemantics(plan.tools, "the tool semantics").digest,
    candidates: [candidate.digest, noise?.digest ?? null],
    manner: [plan.trials ?? 1, plan.perTurn ?? false, plan.unconfined ?? false],
  });
  const status: ReplayStatus = {
    version: 1,
    candidate: { name: candidate.name, kind: candidate.spec.kind, digest: candidate.digest },
    baseline: { digest: baseline.digest, name: baseline.name },
    createdAt: now.toISOString(),
    tasks: 0,
    done: 0,
    spend: NO_SPEND,
    budget: {},
    coverage: coverageOf([]),
  };
  const text = JSON.stringify({ ...plan, baseline: status.baseline });
  const packs = packsDigest(parsePacks(plan.packs));
  return store.write(() => {
    const unfinished = store
      .all<Row>(`SELECT ${COLUMNS} FROM replays WHERE key = ? AND candidate IS NULL`, key)
      .map(replayOf)
      .find(({ id }) => packsDigest(parsePacks(loadPlan(store, id).packs)) === packs);
    // What the digests leave out, such as a price or a time limit, is taken from the new plan.
    if (unfinished?.state === "paused")
      store.run("UPDATE replays SET plan = ? WHERE id = ?", text, unfinished.id);
    if (unfinished) return unfinished.id;
    const id = randomBytes(6).toString("hex");
    store.run(
      "INSERT INTO replays (id, key, baseline, plan, status) VALUES (?, ?, ?, ?, ?)",
      ...[id, key, loadSide(store, baseline.digest).id, text, JSON.stringify(status)],
    );
    return id;
  });
}

function requireSound({ candidate, noise, trials = 1 }: ReplayPlan): void {
  if (noise && !isLive(noise))
    throw new InputError(`${noise.name}: only a model or an agent has noise to measure`);
  if (trials > 1 && !isLive(candidate))
    throw new InputError(`${candidate.name}: only a model or an agent takes several trials`);
}

/** Models and agents answer differently each time. */
export function isLive({ spec }: Candidate): boolean {
  return spec.kind === "model" || spec.kind === "agent";
}

export function candidatesOf({ candidate, noise }: Pick<ReplayPlan, "candidate" | "noise">): Candidate[] {
  return noise ? [candidate, noise] : [candidate];
}

/** Newest first. */
export function listReplays(store: Store, limit: number): Replay[] {
  return store.all<Row>(`SELECT ${COLUMNS} FROM replays ORDER BY rowid DESC LIMIT ?`, limit).map(replayOf);
}

export function loadReplay(store: Store, id: string): Replay {
  const row = store.get<Row>(`SELECT ${COLUMNS} FROM replays WHERE id = ?`, id);
  if (!row) throw new InputError(`this workspace has no replay "${id}"`);
  return replayOf(row);
}

export function loadPlan(store: Store, id: string): ReplayPlan {
  const row = store.get<{ plan: string }>("SELECT plan FROM replays WHERE id = ?", id);
  if (!row) throw new InputError(`this workspace has no replay "${id}"`);
  return storedJson(row.plan);
}

function replayOf({ id, candidate, writer, status }: Row): Replay {
  const state = candidate !== null ? "finished" : isAlive(writer) ? "running" : "paused";
  const replay: Replay = { ...storedJson(status), id, state };
  if (state === "paused")
    replay.pause ??= { reason: "interrupted", detail: "It was stopped before its end." };
  return replay;
}
