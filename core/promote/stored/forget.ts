import { readLedger } from "../../ledger/ledger.ts";
import { loadTrust } from "../../ledger/trust.ts";
import { forget, type Removed } from "../../store/prune.ts";
import type { Site } from "../desk.ts";
import { foldLedger } from "../history.ts";
import { harvest } from "./harvest.ts";

/** Erases a comparison, once its candidate has its grades: forgetting a failure must not lift it. */
export async function forgetComparison({ workspace, store }: Site, id: string): Promise<Removed> {
  const trust = await loadTrust(workspace);
  harvest(store, foldLedger(await readLedger(workspace, trust), trust));
  return forget(store, id);
}
