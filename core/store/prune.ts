import { InputError } from "../errors.ts";
import { isAlive } from "../workspace/is-alive.ts";
import { loadComparison } from "./comparisons.ts";
import type { Store } from "./store.ts";

export interface Removed {
  sides: number;
  runs: number;
}

export const NOT_PAUSED = "only a paused replay can be discarded";

/** Takes back an import that failed or was cancelled. */
export function discardSide(store: Store, id: number): void {
  store.write(() => {
    const isEmpty = !store.get("SELECT 1 FROM side_runs WHERE side = ?", id);
    store.run("DELETE FROM sides WHERE id = ?", id);
    if (!isEmpty) sweep(store);
  });
}

/** On leaving the scope, takes back the sides imported within it that no comparison came to use. */
export function discardUnused(store: Store): Disposable {
  const newest = store.get<{ id: number }>("SELECT coalesce(max(id), 0) AS id FROM sides")?.id;
  return {
    [Symbol.dispose]() {
      const sql = `SELECT id FROM sides WHERE id > ? AND writer = ?`;
      for (const { id } of store.all<{ id: number }>(sql, newest, process.pid)) discardIfUnused(store, id);
    },
  };
}

export function discardIfUnused(store: Store, id: number): void {
  store.write(() => {
    if (store.get(`SELECT 1 FROM sides WHERE id = ? AND ${UNUSED}`, id)) discardSide(store, id);
  });
}

/** Removes a comparison, and its runs unless another uses them. Decisions and the ledger stay. */
export function forget(store: Store, id: string): Removed {
  return removing(store, () => {
    const sides = store.get<{ baseline: number; candidate: number }>(
      "DELETE FROM comparisons WHERE id = ? RETURNING baseline, candidate",
      loadComparison(store, id).row,
    );
    return store.run(`DELETE FROM sides WHERE id IN (@baseline, @candidate) AND ${UNUSED}`, sides).changes;
  });
}

/** Removes a paused replay, and its baseline's runs unless something else uses them. */
export function forgetReplay(store: Store, id: string): Removed {
  return removing(store, () => {
    const sql = "DELETE FROM replays WHERE id = ? AND candidate IS NULL RETURNING baseline, writer";
    const row = store.get<{ baseline: number; writer: number | null }>(sql, id);
    if (!row || isAlive(row.writer)) throw new InputError(NOT_PAUSED);
    return store.run(`DELETE FROM sides WHERE id = ? AND ${UNUSED}`, row.baseline).changes;
  });
}

/** Removes paused replays, live runs that wait for shadow, and the runs that no comparison uses. */
export function prune(store: Store): Removed {
  return removing(store, () => {
    const sql = "SELECT id, writer FROM replays WHERE candidate IS NULL";
    for (const { id, writer } of store.all<{ id: string; writer: number | null }>(sql))
      if (!isAlive(writer)) store.run("DELETE FROM replays WHERE id = ?", id);
    store.run("DELETE FROM shadow_runs WHERE run NOT NULL");
    store.run("DELETE FROM shadow_traces WHERE state = 'open'");
    // A command that is still importing is about to use the sides that it has.
    const busy = "SELECT writer FROM sides WHERE digest IS NULL";
    return store.run(
      `DELETE FROM sides WHERE digest NOT NULL AND ${UNUSED} AND (writer IS NULL OR writer NOT IN (${busy}))`,
    ).changes;
  });
}

const UNUSED =
  "id NOT IN (SELECT baseline FROM comparisons UNION SELECT candidate FROM comparisons)" +
  " AND id NOT IN (SELECT baseline FROM replays WHERE candidate IS NULL)";

function removing(store: Store, removeSides: () => number): Removed {
  const removed = store.write(() => {
    removeAbandoned(store);
    return { sides: removeSides(), runs: sweep(store) };
  });
  // Deleted pages are zeroed, but their old versions stay in the write-ahead log until it is emptied.
  store.db.exec("VACUUM");
  const [checkpoint] = store.db.pragma("wal_checkpoint(TRUNCATE)") as { busy: number }[];
  if (checkpoint?.busy) {
    throw new InputError(
      "another process is reading the workspace, so copies remain on disk. Prune again later",
    );
  }
  return removed;
}

/** What a killed process left half written. */
function removeAbandoned(store: Store): void {
  for (const table of ["comparisons", "sides"]) {
    const pending = store.all<{ id: number; writer: number }>(
      `SELECT id, writer FROM ${table} WHERE digest IS NULL`,
    );
    for (const { id, writer } of pending)
      if (!isAlive(writer)) store.run(`DELETE FROM ${table} WHERE id = ?`, id);
  }
}

function sweep(store: Store): number {
  const runs = store.run("DELETE FROM runs WHERE id NOT IN (SELECT run FROM side_runs)").changes;
  store.run(`DELETE FROM bodies WHERE id NOT IN (
    SELECT setup FROM runs UNION SELECT result FROM calls WHERE result NOT NULL)`);
  return runs;
}
