import { identityKey, readKey } from "../../compare/conduct.ts";
import { asText, type Json } from "../../json/exact.ts";
import { flawsIn } from "../../runs/readiness.ts";
import type { Call, Run } from "../../runs/run.ts";
import { Facts, outcomeOf } from "../../semantics/outcome.ts";
import { type Rule, type Rules, ruleFor } from "../../semantics/rules.ts";

export interface Answer extends Pick<Call, "isError"> {
  result: string;
  source: "recorded" | "pooled" | "stubbed";
  /** The number of the recorded run's call that gave it. */
  number?: number;
}

interface Recording {
  answer: Answer;
  isRead: boolean;
  /** It may have changed the world: a write that was not rejected, or a call to an unreviewed tool. */
  isChange: boolean;
  /** How many changes came before it. */
  changes: number;
}

/** Answers calls from recordings. It holds nothing that could reach a tool. */
export class Playback {
  readonly #rules: Rules;
  /** By request, in the order recorded. */
  readonly #recordings: Map<string, Recording[]>;
  readonly #others: Run[];
  #pool: Map<string, Recording[]> | undefined;
  readonly #used = new Set<Recording>();
  /** How many changes the candidate has made, and how far into the recording the latest of them is. */
  #made = 0;
  #reached = 0;

  /** It starts as if the first `skipped` recorded calls had been made. */
  constructor(recorded: Run, others: Run[], rules: Rules, skipped = 0) {
    this.#rules = rules;
    this.#others = others;
    this.#recordings = recordingsOf(recorded, rules, "recorded");
    for (const recordings of skipped > 0 ? this.#recordings.values() : [])
      for (const one of recordings) if ((one.answer.number ?? 0) <= skipped) this.#use(one);
  }

  /** Undefined where the call cannot be replayed. */
  answer(call: Call): Answer | undefined {
    const facts = new Facts(call);
    const rule = ruleFor(this.#rules, call.tool, facts);
    const request = requestOf(call, facts, rule);
    const own = this.#next(this.#recordings.get(request));
    if (own || rule?.effect !== "read") return own;
    const pooled = this.#made === 0 ? this.#next(this.#pooled().get(request)) : undefined;
    if (pooled || rule.stub === undefined || facts.args === undefined) return pooled;
    return { result: asText(rule.stub as Json), source: "stubbed" };
  }

  #next(recordings: Recording[] = []): Answer | undefined {
    // A read shows the world after exactly the changes that were recorded before it.
    const timely = recordings.filter(
      ({ isRead, changes }) => !isRead || (changes === this.#made && changes === this.#reached),
    );
    const unused = timely.find((one) => !this.#used.has(one));
    if (unused) this.#use(unused);
    return (unused ?? timely.findLast(({ isRead }) => isRead))?.answer;
  }

  #use(recording: Recording): void {
    this.#used.add(recording);
    if (!recording.isChange) return;
    this.#made++;
    this.#reached = Math.max(this.#reached, recording.changes + 1);
  }

  #pooled(): Map<string, Recording[]> {
    if (this.#pool) return this.#pool;
    const pool = new Map<string, Recording[]>();
    // A trace that is not intact may have lost a write.
    for (const run of this.#others.filter((one) => flawsIn(one, this.#rules).length === 0 && !one.replay)) {
      for (const [request, recordings] of recordingsOf(run, this.#rules, "pooled")) {
        const early = recordings.filter(({ isRead, changes }) => isRead && changes === 0);
        if (early.length > 0 && !pool.has(request)) pool.set(request, early);
      }
    }
    this.#pool = pool;
    return pool;
  }
}

function recordingsOf({ calls }: Run, rules: Rules, source: Answer["source"]): Map<string, Recording[]> {
  const recordings = new Map<string, Recording[]>();
  let changes = 0;
  calls.forEach((call, index) => {
    const facts = new Facts(call);
    const rule = ruleFor(rules, call.tool, facts);
    const isRead = rule?.effect === "read";
    const isChange = !isRead && outcomeOf(rule, facts) !== "rejected";
    const { result, isError } = call;
    if (result !== undefined) {
      // A request is matched before it has a result, so a variant cannot be chosen by one.
      const asked = ruleFor(rules, call.tool, { args: facts.args, isError: false });
      const request = requestOf(call, facts, asked);
      const same = recordings.get(request) ?? [];
      const number = source === "recorded" ? index + 1 : undefined;
      same.push({ answer: { result, isError, source, number }, isRead, isChange, changes });
      recordings.set(request, same);
    }
    if (isChange) changes++;
  });
  return recordings;
}

/** Equal exactly where one call's recording may answer another. */
function requestOf(call: Call, facts: Facts, rule: Rule | undefined): string {
  const text =
    rule?.effect === "write" && facts.args !== undefined
      ? identityKey(call.tool, facts.args, rule)
      : readKey(call, facts, rule);
  return `${rule?.variant ?? ""}\n${text}`;
}
