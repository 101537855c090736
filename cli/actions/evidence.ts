import { InputError } from "../../core/errors.ts";
import { workspacePacks } from "../../core/policy/files.ts";
import type { Site } from "../../core/promote/desk.ts";
import { forgetComparison } from "../../core/promote/stored/forget.ts";
import { compareSides } from "../../core/review/compare-sides.ts";
import { openPack, writePack } from "../../core/review/pack.ts";
import { pinComparison } from "../../core/store/comparisons.ts";
import { prune, type Removed } from "../../core/store/prune.ts";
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
import { untilStopped } from "../until-stopped.ts";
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
    const request = await importSides(store, first, candidate, options, { tools, packs });
    ({ id } = await compareSides(store, request, new Date()));
  }
  using comparison = pinComparison(store, id);
  // Stopped by itself, it takes back the unfinished file, which holds traces.
  await untilStopped((stop) =>
    writePack(store, comparison, options.out, () => {
      if (stop.aborted) throw new InputError("stopped, so no pack was written");
    }),
  );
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

export function forget(id: string, options: GlobalOptions): Promise<void> {
  return erase(options, (site) => forgetComparison(site, id));
}

export function pruneWorkspace(options: GlobalOptions): Promise<void> {
  return erase(options, ({ store }) => prune(store));
}

async function erase(
  options: GlobalOptions,
  remove: (site: Site) => Removed | Promise<Removed>,
): Promise<void> {
  const workspace = workspaceOf(options);
  using store = new Store(workspace);
  clearAbandonedScratch(workspace);
  const removed = await remove({ workspace, store });
  print(options, removed, () => [`Erased ${plural(removed.runs, "run")}.`]);
}
