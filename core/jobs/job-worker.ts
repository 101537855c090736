import { buildDemo } from "../../fixtures/demo/build.ts";
import { isInputError, messageOf } from "../errors.ts";
import { EVALUATE_TASKS } from "../evaluate/tasks.ts";
import { PROMOTE_TASKS } from "../promote/tasks.ts";
import { QUALIFY_TASKS } from "../qualify/tasks.ts";
import { REPLAY_TASKS } from "../replay/tasks.ts";
import { REVIEW_TASKS } from "../review/tasks.ts";
import { Store } from "../store/store.ts";
import { Crew } from "../threads/crew.ts";
import { TOOLS_TASKS } from "../tools/tasks.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Context } from "./task.ts";

/** The work that is too long for the thread that answers the window. */
const TASKS = {
  ...REVIEW_TASKS,
  ...TOOLS_TASKS,
  ...REPLAY_TASKS,
  ...EVALUATE_TASKS,
  ...PROMOTE_TASKS,
  ...QUALIFY_TASKS,
  demo: ({ workspace, store }: Context, _input: null) => buildDemo(workspace, store, new Date()),
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export type Ending<Result = unknown> =
  { state: "done"; result: Result } | { state: "failed"; error: string } | { state: "cancelled" };

export interface Order {
  name: TaskName;
  input: unknown;
  workspace: Workspace;
  /** Shared with the thread that asked, since this one is too busy to read messages. */
  progress: Float32Array;
  isCancelled: Int32Array;
}

/** A cancelled task unwinds by itself, so that it takes back what it wrote and no thread dies inside SQLite. */
export default async function runTask({
  name,
  input,
  workspace,
  progress,
  isCancelled,
}: Order): Promise<Ending> {
  const onProgress = (fraction: number): void => {
    if (Atomics.load(isCancelled, 0)) throw new Error("cancelled");
    progress[0] = fraction;
  };
  try {
    onProgress(0);
    // The two sides are imported at once, a thread each, and a crew for both would add more memory than speed.
    using store = new Store(workspace, name === "import" ? new Crew("store-worker", 0) : undefined);
    return { state: "done", result: await TASKS[name]({ workspace, store, onProgress }, input as never) };
  } catch (error) {
    if (Atomics.load(isCancelled, 0)) return { state: "cancelled" };
    if (!isInputError(error)) console.error(error);
    return { state: "failed", error: messageOf(error) };
  }
}
