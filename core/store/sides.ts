import { basename } from "node:path";
import type { Label } from "../compare/pairing.ts";
import type { SideName } from "../compare/result.ts";
import { InputError } from "../errors.ts";
import { sizeOf } from "../import/bytes/files.ts";
import type { Digest } from "../json/digest.ts";
import { listDigest } from "../runs/digest.ts";
import { mapSide } from "../runs/map-side.ts";
import { type Profile, Profiler } from "../runs/profile.ts";
import { isUnreadable, type Run, type Unreadable } from "../runs/run.ts";
import { nameOf, requireRuns, type SideInput } from "../runs/side.ts";
import { discardSide } from "./prune.ts";
import { loadRun, saveRun } from "./runs.ts";
import { entriesIn, entryOf, type SideEntry } from "./side-entry.ts";
import type { Store } from "./store.ts";
import { storedJson } from "./stored-json.ts";

/** Told how far a long task is, from 0 to 1. It cancels the task by throwing. */
export type OnProgress = (fraction: number) => void;

export interface SideSummary extends Profile {
  digest: Digest;
  name: string;
  format: string;
  /** Of the distinct models, system prompts and tool definitions in its runs. */
  setups: Digest;
  unreadable: number;
  /** The first few unreadable runs, each with its file, line and cause. */
  problems: string[];
}

export interface Side {
  id: number;
  summary: SideSummary;
  unreadable: Unreadable[];
}

export interface SideRun extends Label {
  trial?: string;
  run: number;
}

const PROBLEMS_SHOWN = 20;

export async function importSide(
  store: Store,
  input: SideInput,
  onProgress?: OnProgress,
): Promise<SideSummary> {
  const size = await sizeOf(input);
  using side = new SideWriter(store);
  let format = "";
  const { briefs } = store;
  const task = { input, rulebook: briefs?.rulebook };
  for await (const block of mapSide(store.crew, { name: "entriesIn", run: entriesIn }, task, size)) {
    for (const { run, brief } of block.runs) if (brief) briefs?.keep(run.digest, brief);
    // Later blocks are sent without it.
    if (briefs?.isFull) task.rulebook = undefined;
    side.addEntries(block.runs, block.unreadable);
    format = block.format;
    onProgress?.(block.bytesRead / size);
  }
  requireRuns(input, side.runs, side.unreadable);
  const { where } = input;
  const part = where ? ` (${where.field} = ${where.values.join(", ")})` : "";
  return side.publish(basename(nameOf(input)) + part, format);
}

/** Writes a side in short batches that nobody sees, then publishes it with one row. */
export class SideWriter implements Disposable {
  readonly unreadable: Unreadable[] = [];
  runs = 0;
  readonly #store: Store;
  readonly #id: number;
  readonly #listed: string[] = [];
  readonly #setups = new Set<Digest>();
  readonly #profiler = new Profiler();
  #isPublished = false;

  constructor(store: Store) {
    this.#store = store;
    this.#id = store.insert("INSERT INTO sides (writer) VALUES (?)", process.pid);
  }

  add(batch: (Run | Unreadable)[]): void {
    const runs = batch.flatMap((one) => (isUnreadable(one) ? [] : entryOf(one)));
    this.addEntries(runs, batch.filter(isUnreadable));
  }

  addEntries(entries: SideEntry[], unreadable: Unreadable[]): void {
    for (const one of unreadable) {
      this.unreadable.push(one);
      this.#listed.push(JSON.stringify(["unreadable", one.digest]));
    }
    for (const { run, listed, traits } of entries) {
      this.#listed.push(listed);
      this.#setups.add(run.setup.digest);
      this.#profiler.add(traits);
    }
    const store = this.#store;
    store.draft(() => {
      for (const { label, run } of entries)
        store.run(
          "INSERT INTO side_runs VALUES (?, ?, ?, ?)",
          this.#id,
          this.runs++,
          label,
          saveRun(store, run),
        );
    });
  }

  /** Of its sorted list of case, trial and run digest. Identical trials stay two. */
  get digest(): Digest {
    return listDigest("side/1", this.#listed);
  }

  /** A side that is there already only takes the new name, and this copy is dropped. */
  publish(name: string, format: string): SideSummary {
    const summary: SideSummary = {
      ...this.#profiler.profile,
      digest: this.digest,
      name,
      format,
      setups: listDigest("setups/1", this.#setups),
      unreadable: this.unreadable.length,
      problems: this.unreadable.slice(0, PROBLEMS_SHOWN).map(({ problem }) => problem),
    };
    const store = this.#store;
    store.write(() => {
      const known = store.get<{ id: number }>("SELECT id FROM sides WHERE digest = ?", summary.digest);
      store.run(
        "UPDATE sides SET digest = ?, summary = ?, unreadable = ? WHERE id = ?",
        ...[summary.digest, JSON.stringify(summary), JSON.stringify(this.unreadable), known?.id ?? this.#id],
      );
      if (!known) return;
      store.run("DELETE FROM sides WHERE id = ?", this.#id);
      // Another process that imported it first must not take it back now.
      store.run("UPDATE sides SET writer = NULL WHERE id = ? AND writer <> ?", known.id, process.pid);
    });
    this.#isPublished = true;
    return summary;
  }

  [Symbol.dispose](): void {
    if (!this.#isPublished) discardSide(this.#store, this.#id);
  }
}

export function loadSide(store: Store, digest: Digest): Side {
  const row = store.get<{ id: number; summary: string; unreadable: string }>(
    "SELECT * FROM sides WHERE digest = ?",
    digest,
  );
  if (!row) throw new InputError("those runs are no longer in the workspace. Import them again");
  return { id: row.id, summary: storedJson(row.summary), unreadable: storedJson(row.unreadable) };
}

/** The latest few. */
export function listSides(store: Store): SideSummary[] {
  const sql = "SELECT summary FROM sides WHERE digest NOT NULL ORDER BY id DESC LIMIT 24";
  return store.all<{ summary: string }>(sql).map(({ summary }) => storedJson(summary));
}

export function sideRuns(store: Store, side: Side): SideRun[] {
  return store
    .all<{ label: string; run: number }>(
      "SELECT label, run FROM side_runs WHERE side = ? ORDER BY position",
      side.id,
    )
    .map(({ label, run }) => ({ ...storedJson(label), run }));
}

/** Every run that the workspace holds, once each. */
export function* storedRuns(store: Store, onProgress?: OnProgress): Generator<Run> {
  const rows = store.all<{ run: number; label: string }>(
    "SELECT run, min(label) AS label FROM side_runs JOIN sides ON id = side WHERE digest NOT NULL GROUP BY run",
  );
  for (const [at, { run, label }] of rows.entries()) {
    onProgress?.(at / rows.length);
    yield loadLabelled(store, { ...storedJson(label), run });
  }
}

/** With the case and trial that the side gives it. */
export function loadLabelled(store: Store, { run, case: name, trial }: SideRun): Run {
  return { ...loadRun(store, run), case: name, trial };
}

/** Every run that could not be read, each with its file, line and cause. */
export function problemsOf(
  store: Store,
  { baseline, candidate }: Record<SideName, { digest: Digest }>,
): string[] {
  return [baseline, candidate].flatMap(({ digest }) =>
    loadSide(store, digest).unreadable.map((run) => run.problem),
  );
}
