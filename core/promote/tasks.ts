import type { Source } from "../import/source.ts";
import type { Context } from "../jobs/task.ts";
import { listIdentities } from "../keys/identities.ts";
import { loadCandidate } from "../replay/candidate.ts";
import { addCheck, type CheckOrigin } from "./add-check.ts";
import { advance } from "./advance.ts";
import { casesBehind } from "./cases-behind.ts";
import { Desk } from "./desk.ts";
import { inboxOf } from "./inbox.ts";
import { takeLiveRuns, takeOutcomes } from "./intake.ts";
import { type Details, type Origin, register } from "./register.ts";
import { allowShadow } from "./stored/definitions.ts";
import { tick } from "./tick.ts";
import { GATHER } from "./time.ts";
import { candidateDetail, candidateLines } from "./view.ts";

const PULSE_MS = 200;

/** Runs work that knows only abort signals, in a task that is cancelled through its progress. */
async function cancellable<T>(
  { onProgress }: Context,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  using _pulse = setInterval(() => {
    try {
      onProgress(0);
    } catch (error) {
      controller.abort(error);
    }
  }, PULSE_MS);
  return await work(controller.signal);
}

export interface Registration {
  origin: { file: Source } | Extract<Origin, { comparison: string }>;
  details: Details;
}

export const PROMOTE_TASKS = {
  async candidates(context: Context, _input: null) {
    const desk = await Desk.open(context, new Date());
    return { candidates: candidateLines(desk), inbox: inboxOf(desk, listIdentities()) };
  },
  candidate: async (context: Context, id: string) =>
    candidateDetail(await Desk.open(context, new Date()), id),
  candidateCases: async (
    context: Context,
    { id, predicate, ...page }: Record<"id" | "predicate", string> & Record<"offset" | "limit", number>,
  ) => casesBehind(await Desk.open(context, new Date()), id, predicate, page),
  async allowShadow(context: Context, { id, consent }: Record<"id" | "consent", string>) {
    allowShadow(context.store, (await Desk.open(context, new Date())).find(id).history.subject, consent);
    return {};
  },
  advance: async (context: Context, _input: null) => (await advance(context, new Date())).problems,
  register: async (context: Context, { origin, details }: Registration) => {
    const from =
      "file" in origin ? { candidate: await loadCandidate(origin.file.path, origin.file.name) } : origin;
    return { id: await register(context, from, details, new Date()) };
  },
  tick: (context: Context, { isRoutine }: { isRoutine: boolean }) =>
    cancellable(context, (signal) => tick(context, { gather: isRoutine ? GATHER : 0, signal })),
  shadow: (context: Context, source: Source) =>
    cancellable(context, (signal) => takeLiveRuns(context, source, { signal })),
  outcomes: (context: Context, source: Source) => takeOutcomes(context, source, new Date()),
  candidateCheck: (context: Context, { id, ...origin }: CheckOrigin & { id: string }) =>
    addCheck(context, id, origin, new Date()),
};
