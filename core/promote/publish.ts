import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { fileError } from "../errors.ts";
import type { Digest } from "../json/digest.ts";
import { listRecords } from "../ledger/record-files.ts";
import { writeAtomically } from "../workspace/atomic.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { flagdDefinition } from "./flagd.ts";
import type { RouteEntry, RouteTable } from "./routing.ts";
import { MINUTE } from "./time.ts";

/** What the flag file was made from. With it, a rollback needs neither the ledger nor the store. */
interface Published extends Pick<RouteTable, "entries"> {
  at: number;
  trustedRef?: string;
}

export function flagFile({ dir }: Workspace): string {
  return join(dir, "flags", "countersign.flagd.json");
}

function beside(workspace: Workspace, name: string): string {
  return join(flagFile(workspace), "..", name);
}

/**
 * Rewrites the flag file. False, with nothing written, if the ledger has records besides those `seen`, or if the file
 * has been put under a trusted ref and this table is under none.
 */
export function publish(
  workspace: Workspace,
  { entries }: RouteTable,
  seen: Set<Digest>,
  now: number,
  trustedRef?: string,
): boolean {
  if (entries.length === 0 && !existsSync(flagFile(workspace))) return true;
  using _lock = lock(workspace);
  if (listRecords(workspace).some((digest) => !seen.has(digest))) return false;
  if (trustedRef === undefined && readPublished(workspace).trustedRef !== undefined) return false;
  write(workspace, { entries, at: now - (now % MINUTE), trustedRef });
  return true;
}

/** Takes one candidate out of the flag file, or all of them. The others' time is not extended. */
export function withdraw(
  workspace: Workspace,
  change: Partial<RouteEntry> & { refusal: string },
  subject?: Digest,
): void {
  if (!existsSync(flagFile(workspace))) return;
  using _lock = lock(workspace);
  const published = readPublished(workspace);
  write(workspace, {
    ...published,
    entries: published.entries.map((entry) =>
      (subject ?? entry.subject) === entry.subject ? { ...entry, ...change } : entry,
    ),
  });
}

/** Empty where there is none, or it is damaged. */
export function readPublished(workspace: Workspace): Published {
  try {
    const { entries, at, trustedRef } = JSON.parse(readFileSync(beside(workspace, "table.json"), "utf8"));
    return { entries: [...entries], at, trustedRef };
  } catch {
    return { entries: [], at: 0 };
  }
}

/** The ids that the flag file, as it is on disk, can still answer with. */
export function flaggedIds(workspace: Workspace): Set<string> {
  return new Set(textOf(flagFile(workspace))?.match(/(?<="rung\.)[0-9a-f]+(?=")/g));
}

function write(workspace: Workspace, published: Published): void {
  const files = [
    [flagFile(workspace), flagdDefinition(published, published.at)],
    [beside(workspace, "table.json"), published],
  ] as const;
  for (const [path, content] of files) {
    const text = `${JSON.stringify(content)}\n`;
    if (text !== textOf(path)) writeAtomically(path, text);
  }
}

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/** Keeps a slow tick from publishing over a rollback. SQLite's lock is portable, and dies with its process. */
function lock(workspace: Workspace): Disposable {
  const ignore = beside(workspace, ".gitignore");
  try {
    mkdirSync(beside(workspace, "."), { recursive: true });
    if (!existsSync(ignore)) writeFileSync(ignore, "# Each machine publishes its own.\n*\n");
    const database = new Database(beside(workspace, ".lock"), { timeout: 10_000 });
    database.pragma("journal_mode = MEMORY");
    database.exec("BEGIN EXCLUSIVE");
    return { [Symbol.dispose]: () => void database.close() };
  } catch (error) {
    throw fileError(flagFile(workspace), error);
  }
}
