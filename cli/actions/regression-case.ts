import { existsSync } from "node:fs";
import { InputError } from "../../core/errors.ts";
import { type CaseDraft, draftFromComparison, draftFromRun } from "../../core/evaluate/case-draft.ts";
import { addCase } from "../../core/evaluate/golden.ts";
import { caseNumbers } from "../../core/review/cases.ts";
import { readRuns } from "../../core/runs/read-runs.ts";
import { loadComparison } from "../../core/store/comparisons.ts";
import { visible } from "../../core/words.ts";
import type { GlobalOptions } from "../options.ts";
import { print, tell } from "../output.ts";
import { confirm } from "../prompts.ts";
import { openSite } from "./site.ts";

interface Options extends GlobalOptions {
  replace?: string[];
  golden?: string;
  yes?: boolean;
}

export async function regressionCase(from: string, name: string, options: Options): Promise<void> {
  const draft = await (existsSync(from) ? fromTraces : fromComparison)(from, name, options);
  print(options, draft, () => [visible(draft.text)]);
  tell([
    ...draft.replacements.map(({ kind, from, to }) => `Replaced the ${kind} ${from} with ${to}.`),
    "Read it for personal values that remain, and name each with --replace.",
  ]);
  if (options.golden === undefined) return;
  if (!options.yes && !process.stdin.isTTY) throw new InputError("it was not added. Read it, then add --yes");
  if (!options.yes) await confirm("Add it to the set?");
  tell([`Added ${addCase(options.golden, draft.text)}.`]);
}

async function fromTraces(path: string, name: string, { replace }: Options): Promise<CaseDraft> {
  for await (const run of readRuns({ path })) if (run.case === name) return draftFromRun(run, replace);
  throw new InputError(`${path}: it has no case "${name}"`);
}

function fromComparison(id: string, name: string, options: Options): CaseDraft {
  using site = openSite(options);
  const comparison = loadComparison(site.store, id);
  const [number = 0] = caseNumbers(site.store, comparison, name);
  return draftFromComparison(site.store, comparison, number, options.replace);
}
