import { sha256 } from "../json/digest.ts";
import { type Json, quote } from "../json/exact.ts";
import { valuesAt } from "../json/paths.ts";
import { type Field, type Fields, fieldsOf, fieldsText, keyOf, targetsOf } from "../semantics/identity.ts";
import { type Facts, isUndecided, type Outcome } from "../semantics/outcome.ts";
import type { Rule } from "../semantics/rules.ts";

/** Where a call stands in its run. */
export interface Position {
  call: number;
  turn: number;
  /** How many user messages came before it. */
  afterUser: number;
  server?: string;
}

/** One change to the outside world: a write, with its safe retries. It stands at its first attempt. */
export interface Effect extends Position, Fields {
  tool: string;
  variant?: string;
  /** The call numbers of the attempts after the first. */
  retries: number[];
  outcome: Exclude<Outcome, "rejected">;
  /** It finished before every call with a higher number. */
  finishedAfter: number;
  key?: string;
  targets: string[];
  /** The rule's identity paths that these arguments lack. */
  missingPaths?: string[];
  /** The rule says `identity: []`: no argument matters. */
  waived?: true;
  /** It is unknown, and yet shows no sign of failure. */
  undecided?: true;
}

/** Equal exactly where two effects are the same write. */
export function signatureOf({
  tool,
  variant,
  identity,
}: Pick<Effect, "tool" | "variant" | "identity">): string {
  return `${quote(tool)}${variant ?? ""}\n${fieldsText(identity)}`;
}

export function lastAttempt(effect: Effect): number {
  return effect.retries.at(-1) ?? effect.call;
}

interface Attempt {
  tool: string;
  position: Position;
  outcome: Effect["outcome"];
  finishedAfter: number;
  /** Its span ended with no error, and recorded no result. */
  hasEnded: boolean;
  rule: Rule;
  args: Json;
  facts: Facts;
}

/** Folds a run's attempts into effects, and tracks the ids that they create. */
export class Writes {
  readonly created = new Map<string, string>();
  readonly #effects: Effect[];
  /** Effects that a retry could still join, by signature and key. */
  readonly #unsettled = new Map<string, Unsettled>();
  /** Ids whose results had not arrived yet, by the number of the first call that could know them. */
  readonly #arriving = new Map<number, [id: string, reference: string][]>();
  readonly #creations = new Map<string, number>();

  constructor(effects: Effect[]) {
    this.#effects = effects;
  }

  reach(call: number): void {
    for (const [id, reference] of this.#arriving.get(call) ?? []) this.created.set(id, reference);
  }

  add(attempt: Attempt): void {
    const { tool, position, outcome, finishedAfter, rule, args } = attempt;
    const fields = fieldsOf(args, rule, this.created);
    const key = keyOf(args, rule);
    const signature = signatureOf({ tool, variant: rule.variant, identity: fields.identity });
    const slot = key !== undefined || rule.idempotent ? `${signature}\0${key}` : undefined;
    const targets = targetsOf(args, rule, this.created);
    const retried = slot === undefined ? undefined : this.#unsettled.get(slot);
    let effect: Effect;
    if (retried) {
      ({ effect } = retried);
      effect.retries.push(position.call);
      effect.outcome = outcome;
      effect.finishedAfter = Math.max(effect.finishedAfter, finishedAfter);
      retried.add(fields.others, targets);
    } else {
      // Spelt out, since spreading two objects into this one was most of the cost of a write.
      effect = {
        tool,
        variant: rule.variant,
        call: position.call,
        turn: position.turn,
        afterUser: position.afterUser,
        server: position.server,
        identity: fields.identity,
        others: fields.others,
        retries: [],
        outcome,
        finishedAfter,
        key,
        targets,
        missingPaths: rule.identity?.filter((path) => valuesAt(args, path).length === 0),
        waived: rule.identity?.length === 0 || undefined,
        undecided: undefined,
      };
      this.#effects.push(effect);
    }
    effect.undecided =
      (outcome === "unknown" && (attempt.hasEnded || isUndecided(rule, attempt.facts))) || undefined;
    if (slot !== undefined && outcome === "unknown")
      this.#unsettled.set(slot, retried ?? new Unsettled(effect));
    else if (slot !== undefined) this.#unsettled.delete(slot);
    if (outcome === "succeeded" && rule.creates) this.#noteCreated(attempt, rule.creates, signature);
  }

  #noteCreated({ tool, facts, finishedAfter }: Attempt, paths: string[], signature: string): void {
    // Two writes with one identity create different things.
    const occurrence = (this.#creations.get(signature) ?? 0) + 1;
    this.#creations.set(signature, occurrence);
    const write = `${tool}#${sha256(`${occurrence} ${signature}`).slice(0, 24)}`;
    const arriving = this.#arriving.get(finishedAfter + 1) ?? [];
    for (const path of paths) {
      valuesAt(facts.result, path).forEach((id, index) => {
        const isId = typeof id === "number" || JSON.isRawJSON(id) || (typeof id === "string" && id !== "");
        if (isId) arriving.push([JSON.stringify(id), `created${JSON.stringify([write, path, index])}`]);
      });
    }
    this.#arriving.set(finishedAfter + 1, arriving);
  }
}

/** Any attempt may be the one that took effect, so what a retry says differently outside identity is kept too. */
class Unsettled {
  readonly effect: Effect;
  readonly #values: Map<string, string>;
  readonly #targets: Set<string>;

  constructor(effect: Effect) {
    this.effect = effect;
    this.#values = new Map(effect.others.map(([path, value]) => [path, value]));
    this.#targets = new Set(effect.targets);
  }

  add(others: Field[], targets: string[]): void {
    const { effect } = this;
    for (const [path, value, written] of others) {
      const first = this.#values.get(path);
      if (first === undefined) this.#values.set(path, value);
      if (first !== value)
        effect.others.push([
          first === undefined ? path : `${path} in retry ${effect.retries.length}`,
          value,
          written,
        ]);
    }
    // With no target, it may touch anything already.
    for (const target of effect.targets.length > 0 ? targets : [])
      if (this.#targets.size < this.#targets.add(target).size) effect.targets.push(target);
  }
}

/** The argument that a field belongs to. A longer list is another value, and so is a retry's. */
export function argumentOf([path]: Field): string {
  return path.replace(/\[\d+\]| in retry \d+$/g, "");
}
