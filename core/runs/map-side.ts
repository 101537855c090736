import { readBlocks } from "../import/source.ts";
import type { Crew, Work } from "../threads/crew.ts";
import type { BlockTask } from "./map-runs.ts";

/** Streams a side through a crew, a block to a task. Given its `size`, the crew hires once there is work to share. */
export function mapSide<Task extends BlockTask, Result>(
  crew: Crew,
  work: Work<Task, Result>,
  common: Omit<Task, "block">,
  size = 0,
): AsyncGenerator<Result> {
  async function* tasks(): AsyncGenerator<Task> {
    for await (const block of readBlocks(common.input)) {
      if ("lines" in block) await crew.hire(size);
      yield { ...common, block } as Task;
    }
  }
  // Runs that are already assembled cost more to send than to deal with.
  const transfer = ({ block }: Task) => ("lines" in block ? [block.lines.buffer] : undefined);
  return crew.map({ ...work, transfer }, tasks());
}
