import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import manifest from "../../../package.json" with { type: "json" };
import { InputError, messageOf } from "../../errors.ts";
import { parsePacks } from "../../policy/pack-format.ts";
import type { Rules } from "../../semantics/rules.ts";
import { parseSemantics, rulesIn } from "../../semantics/semantics.ts";
import type { OnProgress } from "../../store/sides.ts";
import type { Store } from "../../store/store.ts";
import { emit } from "../../telemetry/telemetry.ts";
import { plural } from "../../words.ts";
import { type Candidate, requirePrices } from "../candidate.ts";
import { type Budget, Paused } from "../meter.ts";
import { inferTools } from "../playback/definitions.ts";
import { openRunner } from "../runner.ts";
import { contextDifferences, type Snapshot } from "../snapshot.ts";
import type { Runner } from "../task.ts";
import { agendaOf, casesOf, type Entry, taskFor } from "./agenda.ts";
import { Journal } from "./journal.ts";
import { publishReplay } from "./publish.ts";
import {
  candidatesOf,
  isLive,
  loadPlan,
  loadReplay,
  prepareReplay,
  type Replay,
  type ReplayPlan,
} from "./replays.ts";

/** What may change from one sitting of a replay to the next. */
export interface Limits {
  budget?: Budget;
  concurrency?: number;
  /** Pause once this many tasks are done, so that a person sees the coverage before more is spent. */
  trialBatch?: number;
}

const CONCURRENCY = 4;
/** A component waits between its two runs, so many are under way for each that is running. */
const COMPONENT_LANES = 256;
const FAILURES_IN_A_ROW = 20;
const PULSE_MS = 200;

/** Replays a stored side into a stored comparison, or goes on with the unfinished replay of the same plan. */
export function replaySide(store: Store, plan: ReplayPlan, now: Date): Promise<Replay> {
  return runReplay(store, prepareReplay(store, plan, now), now);
}

/**
 * Runs a replay until it has finished or must pause. It runs the candidate's commands and contacts its
 * endpoint, so get consent first. `onProgress` cancels by throwing, and the replay can then be resumed.
 */
export async function runReplay(
  store: Store,
  id: string,
  now: Date,
  limits: Limits = {},
  onProgress?: OnProgress,
): Promise<Replay> {
  {
    const plan = loadPlan(store, id);
    // Before the journal keeps it, or a budget that is refused would stay.
    requirePrices(candidatesOf(plan).filter(isLive), limits.budget ?? {});
    using journal = new Journal(store, id, limits.budget);
    try {
      await new Sitting(store, plan, journal, limits, onProgress).work();
      await publishReplay(store, plan, journal, now, () => onProgress?.(1));
    } catch (error) {
      journal.status.pause =
        error instanceof Paused
          ? error.pause
          : { reason: "interrupted", detail: `It stopped: ${messageOf(error)}.` };
      if (!(error instanceof Paused)) throw error;
      if (error.pause.reason === "budget") void emit("budget.stop", { id, kind: plan.candidate.spec.kind });
    }
  }
  return loadReplay(store, id);
}

class Sitting {
  readonly #store: Store;
  readonly #plan: ReplayPlan;
  readonly #journal: Journal;
  readonly #limits: Limits;
  readonly #onProgress: OnProgress | undefined;
  readonly #rules: Rules;
  readonly #cancel = new AbortController();
  /** After a pause nothing new starts, but what is in flight is paid for, so it is let finish. */
  #ending: unknown;
  #failures = 0;

  constructor(store: Store, plan: ReplayPlan, journal: Journal, limits: Limits, onProgress?: OnProgress) {
    this.#store = store;
    this.#plan = plan;
    this.#journal = journal;
    this.#limits = limits;
    this.#onProgress = onProgress;
    this.#rules = rulesIn(plan.tools);
  }

  async work(): Promise<void> {
    const { status, finished, meter } = this.#journal;
    const { candidate, perTurn, unconfined } = this.#plan;
    const { trialBatch = Infinity } = this.#limits;
    requirePrices(candidatesOf(this.#plan).filter(isLive), status.budget);
    const agenda = agendaOf(casesOf(this.#store, this.#plan), this.#plan);
    status.tasks = agenda.length;
    status.concurrency = this.#limits.concurrency ?? status.concurrency;
    const isComponent = candidate.spec.kind === "component";
    const concurrency = status.concurrency ?? (isComponent ? availableParallelism() : CONCURRENCY);
    this.#journal.save();

    await using stack = new AsyncDisposableStack();
    stack.use(setInterval(() => this.#pulse(), PULSE_MS));
    const { signal } = this.#cancel;
    const inferredTools = candidatesOf(this.#plan).some(isLive)
      ? inferTools(this.#recordedCalls())
      : undefined;
    const options = { rules: this.#rules, perTurn, unconfined, inferredTools, concurrency, meter, signal };
    const runners = new Map<Candidate, Runner>();
    for (const one of candidatesOf(this.#plan)) runners.set(one, stack.use(await openRunner(one, options)));
    signal.throwIfAborted();
    this.#freeze(runners.get(candidate)?.toolchain);

    const queue = agenda
      .slice(0, trialBatch)
      .entries()
      .filter(([number]) => !finished.has(number));
    const lane = async (): Promise<void> => {
      for (let next = queue.next(); !next.done && !this.#ending; next = queue.next()) {
        const [number, entry] = next.value;
        await this.#perform(number, entry, runners.get(entry.candidate) as Runner).catch((error) => {
          this.#ending ??= error;
        });
        // An interpreted candidate never waits, so timers would get no turn.
        await setImmediate();
      }
    };
    await Promise.all(Array.from({ length: isComponent ? COMPONENT_LANES : concurrency }, lane));
    if (this.#ending) throw this.#ending;
    if (finished.size < agenda.length)
      throw new Paused("trial-batch", `The trial batch of ${plural(trialBatch, "run")} is done.`);
  }

  async #perform(number: number, entry: Entry, runner: Runner): Promise<void> {
    const journal = this.#journal;
    const { candidate, attempt } = entry;
    journal.meter.check("seconds");
    const task = { ...taskFor(this.#store, entry, this.#rules), replies: journal.replies(number) };
    const run = await runner.run(task);
    const isNoise = candidate === this.#plan.noise;
    const marks = isNoise ? { noiseOnly: true as const } : { snapshot: journal.status.snapshot };
    const trial = isNoise ? `replayed-${attempt + 1}` : String(attempt + 1);
    journal.add(
      number,
      { ...run, trial, replay: run.replay && { ...run.replay, ...marks } },
      isLive(candidate) || !!candidate.program,
    );

    const stop = run.replay?.stop;
    if (stop?.reason === "not_ready") return;
    this.#failures = stop?.reason === "endpoint_failure" ? this.#failures + 1 : 0;
    if (this.#failures >= FAILURES_IN_A_ROW)
      throw new Paused("refused", `${FAILURES_IN_A_ROW} runs in a row failed. ${stop?.detail}`);
  }

  #pulse(): void {
    const { finished, status } = this.#journal;
    try {
      this.#onProgress?.(finished.size / (status.tasks || 1));
    } catch (error) {
      this.#ending ??= error;
      this.#cancel.abort(error);
    }
  }

  /** Runs from two contexts must not end up in one score. */
  #freeze(toolchain: Snapshot["toolchain"]): void {
    const { status, finished } = this.#journal;
    const { baseline, tools, candidate, trials = 1, perTurn = false } = this.#plan;
    const snapshot: Snapshot = {
      runs: baseline.digest,
      semantics: parseSemantics(tools, "the tool semantics").digest,
      policyPacks: parsePacks(this.#plan.packs).map(({ digest }) => digest),
      engine: manifest.version,
      trials,
      perTurn,
      candidate: candidate.digest,
      commit: candidate.program?.commit,
      files: candidate.program?.files,
      toolchain,
    };
    const [changed] =
      status.snapshot && finished.size > 0 ? contextDifferences(status.snapshot, snapshot) : [];
    if (changed)
      throw new InputError(`${changed} has changed since this replay began. Discard it, and start again`);
    status.snapshot = snapshot;
  }

  *#recordedCalls(): Generator<{ tool: string; args?: string }> {
    const sql = `SELECT call FROM calls JOIN side_runs USING (run) JOIN sides ON sides.id = side WHERE sides.digest = ?`;
    for (const call of this.#store.db.prepare(sql).pluck().iterate(this.#plan.baseline.digest))
      yield JSON.parse(call as string);
  }
}
