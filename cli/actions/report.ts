import { writeFile } from "node:fs/promises";
import { fileError } from "../../core/errors.ts";
import type { ReportFormat } from "../../core/report/formats.ts";
import { renderReport } from "../../core/report/render.ts";
import { pinComparison } from "../../core/store/comparisons.ts";
import { Store } from "../../core/store/store.ts";
import { type GlobalOptions, workspaceOf } from "../options.ts";
import { EXIT, warnOfProblems, write } from "../output.ts";

export interface ReportOptions extends GlobalOptions {
  format?: ReportFormat;
  out?: string;
}

export async function report(id: string, options: ReportOptions): Promise<void> {
  using store = new Store(workspaceOf(options));
  await writeReport(store, id, options);
}

/** Writes a stored comparison's report, and exits with its verdict. */
export async function writeReport(
  store: Store,
  id: string,
  { format, json, out }: ReportOptions,
): Promise<void> {
  using comparison = pinComparison(store, id);
  const { verdict, baseline, candidate } = comparison.summary;
  for (const side of [baseline, candidate]) warnOfProblems(side.problems, side.unreadable);
  const pieces = renderReport(store, comparison, format ?? (json ? "json" : "markdown"));
  if (out === undefined) for (const piece of pieces) await write(piece);
  else {
    await writeFile(out, pieces).catch((error) => {
      throw fileError(out, error);
    });
  }
  process.exitCode = EXIT[verdict];
}
