import type { Field } from "../semantics/identity.ts";
import { type Effect, signatureOf } from "./effects.ts";
import type { Change } from "./result.ts";

/** The same write in both runs. */
export interface Match {
  baseline: Effect;
  candidate: Effect;
}

export interface Matching {
  /** In the candidate's order. */
  matches: Match[];
  baselineLeft: Effect[];
  candidateLeft: Effect[];
  /** The candidate's effects that repeat the identity of an earlier one of its own. */
  repeats: Set<Effect>;
}

/** Effects with the same tool and identity are matched in order. */
export function matchEffects(baseline: Effect[], candidate: Effect[]): Matching {
  const waiting = Map.groupBy(baseline.toReversed(), signatureOf);
  const taken = new Set<Effect>();
  const seen = new Set<string>();
  const matching: Matching = { matches: [], baselineLeft: [], candidateLeft: [], repeats: new Set() };
  for (const effect of candidate) {
    const signature = signatureOf(effect);
    const partner = waiting.get(signature)?.pop();
    if (partner) {
      taken.add(partner);
      matching.matches.push({ baseline: partner, candidate: effect });
    } else {
      matching.candidateLeft.push(effect);
    }
    if (seen.has(signature)) matching.repeats.add(effect);
    seen.add(signature);
  }
  matching.baselineLeft = baseline.filter((effect) => !taken.has(effect));
  return matching;
}

/** The paths whose values differ, with the values as they were written. */
export function changesBetween(baseline: Field[], candidate: Field[]): Change[] {
  if (baseline.length + candidate.length === 0) return [];
  const left = new Map(baseline.map((field) => [field[0], field]));
  const changes: Change[] = [];
  for (const field of candidate) {
    const [path, value] = field;
    const old = left.get(path);
    left.delete(path);
    if (old?.[1] !== value) changes.push({ path, baseline: old && written(old), candidate: written(field) });
  }
  for (const [path, old] of left) changes.push({ path, baseline: written(old) });
  return changes;
}

export function written([, value, asWritten]: Field): string {
  return asWritten ?? value;
}

/** Keeps naming linear where thousands of writes are left over. It affects which pair is shown, never a verdict. */
const NEAREST_WINDOW = 64;

/** The baseline's unmatched effects, from which each changed write takes the one nearest to it. */
export class Leftovers {
  readonly #left: Set<Effect>;
  readonly #groups = new Map<string, Set<Effect>>();

  constructor(effects: Effect[]) {
    this.#left = new Set(effects);
    for (const effect of effects) {
      for (const group of groupsOf(effect)) {
        this.#groups.set(group, (this.#groups.get(group) ?? new Set()).add(effect));
      }
    }
  }

  /** Of the same tool: the same target first, then the fewest differing paths, then the earliest. */
  takeNearest(effect: Effect): Effect | undefined {
    const group = groupsOf(effect)
      .map((name) => this.#groups.get(name))
      .find((effects) => effects?.size);
    let nearest: Effect | undefined;
    let fewest = Number.POSITIVE_INFINITY;
    for (const other of group?.values().take(NEAREST_WINDOW) ?? []) {
      const differing = group?.size === 1 ? 1 : changesBetween(other.identity, effect.identity).length;
      if (differing < fewest) [nearest, fewest] = [other, differing];
      if (fewest <= 1) break;
    }
    if (!nearest) return undefined;
    this.#left.delete(nearest);
    for (const name of groupsOf(nearest)) this.#groups.get(name)?.delete(nearest);
    return nearest;
  }

  get remaining(): Iterable<Effect> {
    return this.#left;
  }
}

function groupsOf({ tool, targets }: Effect): string[] {
  return [JSON.stringify([tool, targets]), JSON.stringify([tool])];
}
