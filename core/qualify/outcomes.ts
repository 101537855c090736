import * as z from "zod";
import { InputError } from "../errors.ts";
import type { Source } from "../import/source.ts";
import { sha256 } from "../json/digest.ts";
import { SKEW } from "../promote/time.ts";
import type { Store } from "../store/store.ts";
import { idSchema, readJsonLines } from "../workspace/json-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Reset, resetQualifications } from "./decisions.ts";
import { playbookFor, workspaceDefinitions } from "./definitions.ts";
import { SEVERE_EVENTS } from "./levels.ts";

const name = z.string().min(1).max(200);
const flag = z.boolean().default(false);

/** Strict, since a misspelt "regression" would count as a clean run. */
export const playbookOutcomeSchema = z.strictObject({
  id: idSchema,
  playbook: name,
  component: name,
  at: z.iso.datetime({ offset: true, error: "expected a time such as 2026-03-01T09:30:00Z" }),
  source: z.enum(["production", "replay", "shadow", "benchmark"]).describe("Only production counts."),
  definition: z.string().optional().describe("The playbook's digest when it ran. Default: its digest now."),
  rework: flag,
  regression: flag,
  released: flag,
  rolled_back: flag,
  severe: z.enum(SEVERE_EVENTS).nullish(),
});

export interface Recorded {
  added: number;
  /** Ids that were known. Each counts once, with the worst that has been said of it. */
  repeated: number;
  /** Not from production. */
  ignored: number;
  resets: number;
}

const UPSERT = `INSERT INTO playbook_outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
  rework = rework | excluded.rework, regression = regression | excluded.regression, released = released | excluded.released,
  rolled_back = rolled_back | excluded.rolled_back, severe = severe | excluded.severe`;

/** All of a file or none of it. A severe event goes to the ledger first, where every clone sees it. */
export async function recordOutcomes(
  workspace: Workspace,
  store: Store,
  source: Source,
  now: Date,
): Promise<Recorded> {
  const definitions = workspaceDefinitions(workspace);
  const digests = new Map<string, string | undefined>();
  const resets = new Map<string, Reset>();
  const rows: unknown[][] = [];
  let ignored = 0;
  for await (const { value, where } of readJsonLines(source, playbookOutcomeSchema)) {
    const { id, playbook, component, rework, regression, released, rolled_back, severe } = value;
    const key = JSON.stringify([playbook, component]);
    if (!digests.has(key)) digests.set(key, playbookFor(definitions, playbook, component)?.digest);
    if (!digests.get(key)) throw new InputError(`${where}: this workspace has no playbook "${playbook}"`);
    const at = new Date(value.at);
    if (at.getTime() > now.getTime() + SKEW) throw new InputError(`${where}: ${value.at} is in the future`);
    if (value.source !== "production") {
      ignored++;
      continue;
    }
    const flags = [rework, regression, released || rolled_back, rolled_back, Boolean(severe)].map(Number);
    rows.push([playbook, component, id, at.getTime(), value.definition ?? digests.get(key), ...flags]);
    if (!severe) continue;
    const reason = `A production run had a severe event: ${severe.replace("_", " ")}.`;
    resets.set(key + id, {
      playbook,
      component,
      cause: severe,
      at: at.toISOString(),
      outcome: sha256(id),
      reason,
    });
  }
  if (rows.length + ignored === 0)
    throw new InputError(`${source.name ?? source.path}: it holds no outcomes`);

  const records = await resetQualifications(workspace, [...resets.values()], now);
  const total = (): number =>
    store.get<{ count: number }>("SELECT count(*) AS count FROM playbook_outcomes")?.count ?? 0;
  const added = store.write(() => {
    const before = total();
    for (const row of rows) store.run(UPSERT, ...row);
    return total() - before;
  });
  return { added, repeated: rows.length - added, ignored, resets: records.length };
}
