import type { CelInput } from "@bufbuild/cel";
import { canonicalJson, type Json } from "../json/exact.ts";
import { valuesAt } from "../json/paths.ts";
import type { Call } from "../runs/run.ts";
import { toCel } from "../semantics/condition.ts";
import { type Facts, looksLikeError } from "../semantics/outcome.ts";
import type { LookupSpec } from "./pack-format.ts";

export interface Lookup {
  tools: string[];
  /** Paths in the arguments of the call that is being decided, and beside them the earlier call's. */
  own: string[];
  theirs: string[];
}

export function compileLookup({ tool, same = [] }: LookupSpec): Lookup {
  const pairs = Array.isArray(same)
    ? same.map((path) => [path, `args.${path}`] as const)
    : Object.entries(same);
  return { tools: [tool].flat(), own: pairs.map(([own]) => own), theirs: pairs.map(([, theirs]) => theirs) };
}

/** An earlier call that a lookup found. */
class Found {
  readonly call: Call;
  readonly #facts: Facts;
  #value: CelInput | undefined;

  constructor(call: Call, facts: Facts) {
    this.call = call;
    this.#facts = facts;
  }

  /** Its result: parsed where it is JSON, and otherwise the text. */
  get value(): CelInput {
    const { result, text = "" } = this.#facts;
    this.#value ??= toCel(result === undefined ? text : result);
    return this.#value;
  }
}

/** One lookup over one run. Calls are indexed once, and only when a rule asks. */
export class Finder {
  readonly #lookup: Lookup;
  readonly #calls: Call[];
  readonly #facts: Facts[];
  readonly #byKey = new Map<string, Found[]>();
  #indexed = 0;

  constructor(lookup: Lookup, calls: Call[], facts: Facts[]) {
    this.#lookup = lookup;
    this.#calls = calls;
    this.#facts = facts;
  }

  /** Null where there is no such call, and undefined where this call lacks the arguments to look by. */
  before(index: number): Found | null | undefined {
    for (; this.#indexed < index; this.#indexed++) this.#add(this.#indexed);
    const key = keyOf(this.#lookup.own.map((path) => valuesAt(this.#facts[index]?.args, path)));
    if (key === undefined) return undefined;
    // A call of the same turn, or one still running, had told the agent nothing yet.
    const turn = this.#calls[index]?.turn;
    const isKnown = ({ call }: Found): boolean =>
      call.turn !== turn && (call.finishedAfter ?? Infinity) <= index;
    return this.#byKey.get(key)?.findLast(isKnown) ?? null;
  }

  #add(index: number): void {
    const [call, facts] = [this.#calls[index], this.#facts[index]];
    if (!call || !facts || !this.#lookup.tools.includes(call.tool)) return;
    if (facts.text === undefined || looksLikeError(facts.text, facts)) return;
    const key = keyOf(
      this.#lookup.theirs.map((path) =>
        valuesAt(path.startsWith("args.") ? facts.args : facts.result, path.slice(path.indexOf(".") + 1)),
      ),
    );
    if (key === undefined) return;
    const earlier = this.#byKey.get(key) ?? [];
    earlier.push(new Found(call, facts));
    this.#byKey.set(key, earlier);
  }
}

function keyOf(values: Json[][]): string | undefined {
  return values.some(({ length }) => length === 0) ? undefined : canonicalJson(values);
}
