import { InputError } from "../errors.ts";
import type { Digest } from "../json/digest.ts";
import type { Body } from "../runs/digest.ts";
import type { Run } from "../runs/run.ts";
import { compressed, type FetchedRun, type PackedRun, unpackRun } from "./packed-run.ts";
import type { Store } from "./store.ts";
import { storedJson } from "./stored-json.ts";

/** Stores a run unless it is there already, and returns its id. Call it inside a transaction. */
export function saveRun(store: Store, { digest, setup, calls, content }: PackedRun): number {
  const key = Buffer.from(digest, "hex");
  const known = store.get<{ id: number }>("SELECT id FROM runs WHERE digest = ?", key);
  if (known) return known.id;

  const pieces = Array.isArray(content)
    ? content.map((piece) => (typeof piece === "string" ? piece : saveBody(store, piece)))
    : undefined;
  const id = store.insert(
    "INSERT INTO runs VALUES (NULL, ?, ?, ?)",
    ...[key, saveBody(store, setup), pieces ? compressed(`[${pieces}]`) : content],
  );
  calls.forEach((call, at) => {
    const result = pieces?.[at + 1];
    store.run(
      "INSERT INTO calls VALUES (?, ?, ?, ?)",
      id,
      at + 1,
      call,
      typeof result === "number" ? result : null,
    );
  });
  return id;
}

export function loadRun(store: Store, id: number): Run {
  return unpackRun(store.read(() => fetchRun(store, id)));
}

/** Call it inside a transaction. It leaves out the long results of the tools that `needsResult` declines. */
export function fetchRun(
  store: Store,
  id: number,
  needsResult: (tool: string) => boolean = () => true,
): FetchedRun {
  const row = store.get<{ setup: number; content: Buffer }>(
    "SELECT setup, content FROM runs WHERE id = ?",
    id,
  );
  if (!row) throw new InputError("those runs are no longer in the workspace. Import them again");
  const calls = store.all<{ call: string; result: number | null }>(
    "SELECT call, result FROM calls WHERE run = ? ORDER BY number",
    id,
  );
  let bodies: FetchedRun["bodies"];
  for (const { call, result } of calls) {
    if (result === null || bodies?.has(result) || !needsResult(storedJson(call).tool)) continue;
    bodies = (bodies ?? new Map()).set(result, fetchBody(store, result));
  }
  const setup = fetchSetup(store, row.setup);
  return { setup, content: row.content, calls: calls.map(({ call }) => call).join(), bodies };
}

const setups = new WeakMap<Store, Map<number, Uint8Array>>();
const SETUPS_KEPT = 8;

/** Most runs share one. A body's id is never used again, so what is kept cannot go stale. */
function fetchSetup(store: Store, id: number): Uint8Array {
  const kept = setups.get(store) ?? new Map<number, Uint8Array>();
  const setup = kept.get(id) ?? fetchBody(store, id);
  if (kept.size > SETUPS_KEPT) kept.clear();
  setups.set(store, kept.set(id, setup));
  return setup;
}

function saveBody(store: Store, { text, digest }: Body): number {
  const key = Buffer.from(digest, "hex");
  const known = store.get<{ id: number }>("SELECT id FROM bodies WHERE digest = ?", key);
  return known?.id ?? store.insert("INSERT INTO bodies VALUES (NULL, ?, ?)", key, compressed(text));
}

/** One that is missing is found to be damaged when it is unpacked. */
function fetchBody(store: Store, id: number): Uint8Array {
  return (
    store.get<{ content: Buffer }>("SELECT content FROM bodies WHERE id = ?", id)?.content ?? new Uint8Array()
  );
}

export function digestOfRun(store: Store, id: number): Digest {
  return (
    store.get<{ digest: Buffer }>("SELECT digest FROM runs WHERE id = ?", id)?.digest.toString("hex") ?? ""
  );
}
