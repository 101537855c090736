import { sizeOf } from "../../core/import/bytes/files.ts";
import { Crew } from "../../core/threads/crew.ts";
import { limitMemoryFor } from "../memory.ts";
import type { SideOptions } from "../options.ts";
import type { ReportOptions } from "./report.ts";

export type CompareOptions = SideOptions & ReportOptions & { save?: boolean };

/** Starts the workers first, so that they load the engine while this thread does. */
export async function compare(baseline: string, candidate: string, options: CompareOptions): Promise<void> {
  // A file that is missing is reported in its turn.
  const bytes = await sizeOf({ path: baseline }, { path: candidate }).catch(() => 0);
  limitMemoryFor(bytes);
  const needsStore = options.save || options.format || options.out;
  using crew = new Crew(needsStore ? "store-worker" : "compare-worker");
  await crew.hire(bytes);
  const action = needsStore
    ? (await import("./save.ts")).compareInStore
    : (await import("./compare-files.ts")).compareUnsaved;
  await action(crew, baseline, candidate, options);
}
