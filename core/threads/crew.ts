import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Piscina } from "piscina";
import { startPool, type WorkerName } from "./pool.ts";

/** With less input than this, a thread takes longer to start than it saves. */
const BYTES_PER_THREAD = {
  "compare-worker": 24e6,
  "script-worker": 24e6,
  "store-worker": 8e6,
} satisfies Partial<Record<WorkerName, number>>;

/** Each holds some 50 MiB, and the thread that reads and stores could not keep many more busy. */
const MAX_THREADS = 3;
const QUEUED_PER_THREAD = 2;
/** How many results may wait behind an earlier one that is not ready. */
const MAX_WAITING = 16;

/** Work that any thread can do: `name` is what the crew's worker exports `run` as. */
export interface Work<Task, Result> {
  name: string;
  run(task: Task): Result;
  /** The buffers that go with a task instead of being copied. Undefined keeps the task on this thread. */
  transfer?(task: Task): ArrayBuffer[] | undefined;
}

/** This thread and the workers that it has hired. It takes a task itself whenever they have enough. */
export class Crew implements Disposable {
  readonly #worker: keyof typeof BYTES_PER_THREAD;
  #pool: Piscina | undefined;
  #vacancies: number;
  #room = 0;

  constructor(worker: keyof typeof BYTES_PER_THREAD, maxThreads = MAX_THREADS) {
    this.#worker = worker;
    this.#vacancies = Math.min(availableParallelism() - 1, maxThreads);
  }

  /** Starts as many workers as so much input is worth, unless it has some already. */
  async hire(bytes: number): Promise<void> {
    const threads = Math.min(this.#vacancies, Math.floor(bytes / BYTES_PER_THREAD[this.#worker]));
    if (threads < 1) return;
    this.#vacancies = 0;
    const size = { minThreads: threads, maxThreads: threads, concurrentTasksPerWorker: QUEUED_PER_THREAD };
    this.#pool = await startPool(this.#worker, size);
    this.#room = threads * QUEUED_PER_THREAD;
  }

  /** The results, in the order of the tasks. A task is drawn only when there is a thread for it. */
  async *map<Task, Result>(
    work: Work<Task, Result>,
    tasks: AsyncIterable<Task> | Iterable<Task>,
  ): AsyncGenerator<Result> {
    const waiting: Started<Result>[] = [];
    for await (const task of tasks) {
      waiting.push(this.#start(work, task));
      // Lets the workers' answers in.
      if (this.#pool) await setImmediate();
      while (waiting[0]?.isDone || waiting.length > MAX_WAITING)
        yield (waiting.shift() as Started<Result>).result;
    }
    for (const { result } of waiting) yield result;
  }

  #start<Task, Result>({ name, run, transfer = () => [] }: Work<Task, Result>, task: Task): Started<Result> {
    const transferList = transfer(task);
    if (!this.#pool || this.#room === 0 || !transferList) return { isDone: true, result: run(task) };
    this.#room--;
    const result: Promise<Result> = this.#pool.run(task, { name, transferList }).catch((error) => {
      // An error that crosses a thread loses its kind, so the task is left to fail again here.
      if (this.#pool && transferList.length === 0) return run(task);
      throw error;
    });
    const started = { isDone: false, result };
    const end = (): void => {
      started.isDone = true;
      this.#room++;
    };
    result.then(end, end);
    return started;
  }

  /** Workers only compute, so they can be stopped anywhere. */
  [Symbol.dispose](): void {
    void this.#pool?.destroy();
    this.#pool = undefined;
  }
}

interface Started<Result> {
  isDone: boolean;
  result: Result | Promise<Result>;
}
