import { readBlocks } from "../import/source.ts";
import { type Run, requireReadable } from "./run.ts";
import { requireRuns, type SideInput, selectedRuns } from "./side.ts";

/** The runs of a trace in any format. One that cannot be read is an error. */
export async function* readRuns(input: SideInput): AsyncGenerator<Run> {
  let count = 0;
  for await (const block of readBlocks(input)) {
    for (const entry of selectedRuns(block, input)) {
      count++;
      yield requireReadable(entry);
    }
  }
  requireRuns(input, count, []);
}
