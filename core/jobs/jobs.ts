import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Piscina } from "piscina";
import { InputError, messageOf } from "../errors.ts";
import { startPool } from "../threads/pool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Ending, Order, TaskInput, TaskName, TaskResult } from "./job-worker.ts";

export type JobState<Result = unknown> = { state: "running"; progress: number } | Ending<Result>;

/** Names a job. `result` is never set: it only tells a client's types what the job will give. */
export interface Ticket<Result> {
  job: string;
  result?: Result;
}

interface Job {
  order: Order;
  ending: Promise<Ending>;
}

/** How long a question about a running job waits for its end, so that a quick job needs no second question. */
const WAIT_MS = 150;
const KEEP_ENDED_MS = 10 * 60_000;

/** Long tasks on worker threads, each with progress and a way to cancel it. */
export class Jobs {
  readonly #jobs = new Map<string, Job>();
  #pool: Promise<Piscina> | undefined;

  /** Starts a worker, so that the first job does not wait for one. */
  warm(): Promise<Piscina> {
    this.#pool ??= startPool("job-worker", {
      minThreads: 1,
      maxThreads: 4,
      idleTimeout: 5000,
    });
    return this.#pool;
  }

  start<Name extends TaskName>(
    workspace: Workspace,
    name: Name,
    input: TaskInput<Name>,
  ): Ticket<TaskResult<Name>> {
    const [progress, isCancelled] = [new Float32Array(shared()), new Int32Array(shared())];
    const order: Order = { name, input, workspace, progress, isCancelled };
    const ending = this.warm()
      .then((pool): Promise<Ending> => pool.run(order))
      .catch((error): Ending => ({ state: "failed", error: messageOf(error) }));
    const job = randomUUID();
    this.#jobs.set(job, { order, ending });
    void ending
      .then(() => setTimeout(KEEP_ENDED_MS, job, { ref: false }))
      .then((id) => this.#jobs.delete(id));
    return { job };
  }

  /** For work that is usually brief, and that nobody follows or cancels. */
  async run<Name extends TaskName>(
    workspace: Workspace,
    name: Name,
    input: TaskInput<Name>,
  ): Promise<TaskResult<Name>> {
    const { job } = this.start(workspace, name, input);
    const ending = await this.ending(job);
    this.#jobs.delete(job);
    if (ending.state === "done") return ending.result as TaskResult<Name>;
    throw new InputError(ending.state === "failed" ? ending.error : "cancelled");
  }

  async state(id: string): Promise<JobState> {
    const { order, ending } = this.#find(id);
    const ended = await Promise.race([ending, setTimeout(WAIT_MS)]);
    return ended ?? { state: "running", progress: order.progress[0] ?? 0 };
  }

  ending(id: string): Promise<Ending> {
    return this.#find(id).ending;
  }

  cancel(id: string): Promise<Ending> {
    Atomics.store(this.#find(id).order.isCancelled, 0, 1);
    return this.ending(id);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#jobs.keys()].map((id) => this.cancel(id)));
    await (await this.#pool)?.destroy();
  }

  #find(id: string): Job {
    const job = this.#jobs.get(id);
    if (!job) throw new InputError("that job is no longer known. Start it again");
    return job;
  }
}

function shared(): SharedArrayBuffer {
  return new SharedArrayBuffer(4);
}
