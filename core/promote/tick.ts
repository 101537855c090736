import { messageOf } from "../errors.ts";
import { advance, type Transition } from "./advance.ts";
import type { Site } from "./desk.ts";
import { flagFile } from "./publish.ts";
import { type Judging, judgeWaiting } from "./shadow/judge.ts";
import { isShadowing, type RunReceipt } from "./shadow/queue.ts";
import { closeTraces } from "./shadow/spans.ts";
import { QUIET } from "./time.ts";

export interface TickOptions extends Partial<Judging> {
  /** How long a trace must have been quiet, in milliseconds, before it is taken as whole. */
  quiet?: number;
  clock?: () => Date;
}

export interface TickReport {
  transitions: Transition[];
  /** What became of the traces that were closed. */
  traces: RunReceipt;
  /** How many live runs were judged. */
  judged: number;
  problems: string[];
  flagFile: string;
}

/** Applies all that is due: transitions, then shadow, then the transitions that shadow has earned. */
export async function tick(site: Site, options: TickOptions = {}): Promise<TickReport> {
  const { quiet = QUIET, gather = 0, signal, clock = () => new Date() } = options;
  const { desk, transitions, problems } = await advance(site, clock());
  const traces = closeTraces(desk, quiet);
  let judged = 0;
  for (const assessment of desk.assessments) {
    const { history } = assessment;
    if (history.exit)
      site.store.run("DELETE FROM shadow_runs WHERE candidate = ? AND run NOT NULL", history.subject);
    if (history.exit || history.place.shadowSince === undefined) continue;
    // What was queued just before it went into service is judged at once: it may hold a violation.
    const judging = { gather: isShadowing(assessment) ? gather : 0, signal };
    try {
      judged += await judgeWaiting(desk, history, judging);
    } catch (error) {
      signal?.throwIfAborted();
      problems.push(`${history.manifest.name}: its live runs still wait. ${messageOf(error)}`);
    }
  }
  const again = judged > 0 ? await advance(site, clock()) : undefined;
  return {
    transitions: [...transitions, ...(again?.transitions ?? [])],
    traces,
    judged,
    problems: [...new Set([...problems, ...(again?.problems ?? [])])],
    flagFile: flagFile(site.workspace),
  };
}
