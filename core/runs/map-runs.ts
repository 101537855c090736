import type { Block } from "../import/blocks.ts";
import { isUnreadable, type Run, type Unreadable } from "./run.ts";
import { type SideInput, selectedRuns } from "./side.ts";

export interface BlockTask {
  block: Block;
  input: SideInput;
}

export interface MappedBlock<T> extends Pick<Block, "format" | "bytesRead"> {
  runs: T[];
  unreadable: Unreadable[];
}

/** Turns each selected run of a block into something smaller. It uses the block up. */
export function mapRuns<T>({ block, input }: BlockTask, map: (run: Run) => T): MappedBlock<T> {
  const mapped: MappedBlock<T> = {
    runs: [],
    unreadable: [],
    format: block.format,
    bytesRead: block.bytesRead,
  };
  for (const run of selectedRuns(block, input)) {
    if (isUnreadable(run)) mapped.unreadable.push(run);
    else mapped.runs.push(map(run));
  }
  // Freed now, its memory serves the next block. Left to the collector, each block costs fresh pages.
  if ("lines" in block) block.lines.buffer.transfer(0);
  return mapped;
}
