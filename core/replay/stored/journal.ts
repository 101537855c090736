import { InputError } from "../../errors.ts";
import { parseJson } from "../../json/exact.ts";
import type { Run } from "../../runs/run.ts";
import { WRAPPING } from "../../store/packed-run.ts";
import type { Store } from "../../store/store.ts";
import { storedJson } from "../../store/stored-json.ts";
import { addToCoverage, coverageOf } from "../coverage.ts";
import type { Replies } from "../endpoint/gateway.ts";
import { type Budget, Meter } from "../meter.ts";
import { loadReplay, type ReplayStatus } from "./replays.ts";

const RUNS_PER_PAGE = 200;

/** One process's hold on a replay. All that was paid for is written at once, so a kill loses none of it. */
export class Journal implements Disposable {
  readonly status: ReplayStatus;
  readonly meter: Meter;
  readonly finished = new Set<number>();
  readonly #store: Store;
  readonly #id: string;
  #unsaved: [task: number, run: Run][] = [];

  /** `budget` is for the whole replay. Each limit that it does not name stays as it was. */
  constructor(store: Store, id: string, budget: Budget = {}) {
    this.#store = store;
    this.#id = id;
    this.status = store.write(() => {
      const { id: _id, state, pause: _pause, ...status } = loadReplay(store, id);
      if (state !== "paused")
        throw new InputError(`replay ${id} ${state === "running" ? "is running already" : "has finished"}`);
      store.run(
        "UPDATE replays SET writer = ?, status = ? WHERE id = ?",
        process.pid,
        JSON.stringify(status),
        id,
      );
      // An endpoint's failure says nothing of the candidate, so those tasks get another go.
      store.run(
        "DELETE FROM replay_runs WHERE replay = ? AND run ->> '$.replay.stop.reason' = 'endpoint_failure'",
        id,
      );
      return status;
    });
    Object.assign(this.status.budget, JSON.parse(JSON.stringify(budget)));
    this.meter = new Meter(this.status.budget, this.status.spend);
    this.status.coverage = coverageOf([]);
    for (const page of this.pages()) for (const { task, run } of page) this.#count(task, run);
  }

  /** The saved runs, in the order of their tasks. */
  *pages(): Generator<{ task: number; run: Run }[]> {
    const sql = "SELECT task, run FROM replay_runs WHERE replay = ? AND task > ? ORDER BY task LIMIT ?";
    for (let after: number | undefined = -1; after !== undefined; ) {
      const rows: { task: number; run: string }[] = this.#store.all(sql, this.#id, after, RUNS_PER_PAGE);
      yield rows.map(({ task, run }) => ({ task, run: parseJson(run, WRAPPING) as unknown as Run }));
      after = rows.at(-1)?.task;
    }
  }

  replies(task: number): Replies {
    const store = this.#store;
    return {
      get: (request) => {
        const sql = "SELECT reply FROM replay_replies WHERE replay = ? AND task = ? AND request = ?";
        const row = store.get<{ reply: string }>(sql, this.#id, task, request);
        return row && storedJson(row.reply);
      },
      set: (request, reply) =>
        store.write(() => {
          store.run(
            "INSERT INTO replay_replies VALUES (?, ?, ?, ?)",
            this.#id,
            task,
            request,
            JSON.stringify(reply),
          );
          this.save();
        }),
    };
  }

  /** A run that cost nothing to make waits for the next `save`. */
  add(task: number, run: Run, isCostly: boolean): void {
    this.#count(task, run);
    this.#unsaved.push([task, run]);
    if (isCostly || this.#unsaved.length >= RUNS_PER_PAGE) this.save();
  }

  #count(task: number, run: Run): void {
    this.finished.add(task);
    addToCoverage(this.status.coverage, run);
  }

  save(): void {
    const store = this.#store;
    Object.assign(this.status, { done: this.finished.size, spend: this.meter.spend });
    store.write(() => {
      for (const [task, run] of this.#unsaved) {
        store.run("INSERT INTO replay_runs VALUES (?, ?, ?)", this.#id, task, JSON.stringify(run));
        if (run.replay?.stop?.reason !== "endpoint_failure")
          store.run("DELETE FROM replay_replies WHERE replay = ? AND task = ?", this.#id, task);
      }
      store.run("UPDATE replays SET status = ? WHERE id = ?", JSON.stringify(this.status), this.#id);
    });
    this.#unsaved = [];
  }

  /** Its runs are in a published side now, so the copies here go. */
  finish(comparison: string, sides: { baseline: number; candidate: number }): void {
    const [store, id] = [this.#store, this.#id];
    this.status.comparison = comparison;
    store.write(() => {
      this.save();
      store.run("UPDATE replays SET baseline = @baseline, candidate = @candidate WHERE id = @id", {
        ...sides,
        id,
      });
      store.run("DELETE FROM replay_runs WHERE replay = ?", id);
      store.run("DELETE FROM replay_replies WHERE replay = ?", id);
    });
  }

  [Symbol.dispose](): void {
    try {
      this.save();
    } finally {
      this.#store.run("UPDATE replays SET writer = NULL WHERE id = ?", this.#id);
    }
  }
}
