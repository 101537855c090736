import { readBlocks, runsOf } from "../../core/import/source.ts";
import { readToolDefinitions } from "../../core/import/tool-definitions.ts";
import { isUnreadable } from "../../core/runs/run.ts";
import { Store } from "../../core/store/store.ts";
import { withTools } from "../../core/tools/edit.ts";
import { verdictFlips } from "../../core/tools/flips.ts";
import { Observer } from "../../core/tools/observe.ts";
import { suggestAll } from "../../core/tools/suggest.ts";
import { unmatchedPaths } from "../../core/tools/unmatched.ts";
import { plural, visible, visibleLine } from "../../core/words.ts";
import { readSemantics } from "../../core/workspace/tools.ts";
import { type GlobalOptions, nearbyWorkspace, workspaceOf } from "../options.ts";
import { badge, print, warn, warnOfProblems } from "../output.ts";
import { semanticsFor } from "./semantics.ts";

export async function suggest(files: string[], options: GlobalOptions & { tools?: string }): Promise<void> {
  const known = semanticsFor(options.tools, nearbyWorkspace(options));
  const reviewed = new Map(Object.entries(known.spec.tools));
  const observer = new Observer();
  const problems: string[] = [];
  for (const path of files) {
    const definitions = await readToolDefinitions(path);
    observer.define(definitions ?? []);
    for await (const block of definitions ? [] : readBlocks({ path })) {
      for (const run of runsOf(block)) {
        if (isUnreadable(run)) problems.push(run.problem);
        else observer.addRun(run);
      }
    }
  }
  warnOfProblems(problems);
  const all = suggestAll(observer.observed);
  for (const seen of all) {
    for (const path of unmatchedPaths(reviewed.get(seen.tool) ?? {}, seen))
      warn(`no call to ${seen.tool} has the path ${path}`);
  }
  const fresh = all.filter(({ tool }) => !reviewed.has(tool));
  const text = withTools(
    known.text,
    fresh.map(({ tool, spec }) => [tool, spec]),
  );
  const suggestions = fresh.map(({ tool, calls, spec, reasons }) => ({ tool, calls, spec, reasons }));
  print(
    options,
    { tools: Object.fromEntries(fresh.map(({ tool, spec }) => [tool, spec])), suggestions, text },
    () => [
      ...fresh.map(({ tool, reasons }) => `# ${visibleLine(`${tool}: ${reasons.join(" ")}`, 600)}`),
      visible(text.replaceAll("\r\n", "\n")).trimEnd(),
    ],
  );
}

export async function preview(id: string, file: string, options: GlobalOptions): Promise<void> {
  using store = new Store(workspaceOf(options));
  const flips = await verdictFlips(store, id, readSemantics(file).text);
  const lines = flips.map(
    ({ from, to, count, cases }) =>
      `${badge(from)} → ${badge(to)} ${plural(count, "case")}: ${visibleLine(cases.map((one) => one.case).join(", "))}`,
  );
  print(options, { flips }, () => (flips.length > 0 ? lines : ["No verdict would change."]));
}
