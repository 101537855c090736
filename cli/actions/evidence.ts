import { InputError } from "../../core/errors.ts";
import { workspacePacks } from "../../core/policy/files.ts";
import { compareSides } from "../../core/review/compare-sides.ts";
import { openPack, writePack } from "../../core/review/pack.ts";
import { loadComparison } from "../../core/store/comparisons.ts";
import { forget, prune, type Removed } from "../../core/store/prune.ts";
import { Store } from "../../core/store/store.ts";
import { plural } from "../../core/words.ts";
import { clearAbandonedScratch } from "../../core/workspace/scratch.ts";
import {
  type GlobalOptions,
  hasSelection,
  nearbyWorkspace,
  type SideOptions,
  workspaceOf,
  workspaceToFill,
} from "../options.ts";
import { print, short, warnOfProblems } from "../output.ts";
import { verdictLines } from "../text/comparison.ts";
import { importSides } from "./save.ts";
import { semanticsFor } from "./semantics.ts";

/** Packs a saved comparison, or two files without touching any workspace. */
export async function pack(
  first: string,
  candidate: string | undefined,
  options: SideOptions & { out: string },
): Promise<void> {
  if (
    candidate === undefined &&
    (options.tools || options.pack || options.candidateFile || hasSelection(options))
  )
    throw new InputError(
      "a saved comparison is packed as it was made. To change its options, name two files",
    );
  using store = new Store(candidate === undefined ? workspaceOf(options) : undefined);
  let id = first;
  if (candidate !== undefined) {
    const tools = semanticsFor(options.tools, nearbyWorkspace(options)).text;
    const packs = workspacePacks(nearbyWorkspace(options), options.pack);
    const sides = await importSides(store, first, candidate, options);
    ({ id } = await compareSides(store, { ...sides, tools, packs }, new Date()));
  }
  const comparison = loadComparison(store, id);
  await writePack(store, comparison, options.out);
  const { summary } = comparison;
  for (const side of [summary.baseline, summary.candidate]) warnOfProblems(side.problems, side.unreadable);
  print(
    options,
    { id: summary.id, verdict: summary.verdict, counts: summary.counts, pack: options.out },
    () => [
      ...verdictLines(summary.counts, undefined, !!summary.packs),
      `Wrote ${options.out}. It holds the traces in full, so keep it where customer data may be kept.`,
    ],
  );
}

export async function open(path: string, options: GlobalOptions): Promise<void> {
  const workspace = workspaceToFill(options);
  using store = new Store(workspace);
  const summary = await openPack(store, { path }, new Date());
  print(options, summary, () => [
    ...verdictLines(summary.counts, undefined, !!summary.packs),
    `Loaded into ${workspace.dir}. Review it in the app, or with: countersign show ${short(summary.id)}`,
  ]);
}

export function forgetComparison(id: string, options: GlobalOptions): void {
  erase(options, (store) => forget(store, loadComparison(store, id).row));
}

export function pruneWorkspace(options: GlobalOptions): void {
  erase(options, prune);
}

function erase(options: GlobalOptions, remove: (store: Store) => Removed): void {
  const workspace = workspaceOf(options);
  using store = new Store(workspace);
  clearAbandonedScratch(workspace);
  const removed = remove(store);
  print(options, removed, () => [`Erased ${plural(removed.runs, "run")}.`]);
}
