import { type CelInput, type CelResult, isCelError } from "@bufbuild/cel";
import { canonicalJson, type Json, tryParseJson } from "../json/exact.ts";
import { isFromUser, type Run } from "../runs/run.ts";
import { toCel } from "../semantics/condition.ts";
import type { Facts } from "../semantics/outcome.ts";
import type { Rules } from "../semantics/rules.ts";
import { type AppliedRule, type CallDecision, strictness } from "./decision.ts";
import { compileRuleExpression, type Expression } from "./expression.ts";
import { compileLookup, Finder, type Lookup } from "./lookups.ts";
import { mayBeSlipFor } from "./misspelling.ts";
import type { PackRule, PackSpec } from "./pack-format.ts";

interface CompiledRule {
  applied: AppliedRule;
  tools?: string[];
  when?: Expression;
  without?: string;
  /** A count is a sum of ones. */
  limit?: { of?: Expression; over: number };
}

interface CompiledPack {
  lookups: Map<string, Lookup>;
  /** For each tool that a rule names. Any other tool has only the `general` rules. */
  byTool: Map<string, CompiledRule[]>;
  general: CompiledRule[];
  fallback?: AppliedRule;
  /** The rules that would restrict this tool, if a name in them is a slip for it. */
  slipsFor(tool: string): Slip[];
}

interface Slip {
  rule: string;
  name: string;
}

/** What the tool semantics made of a run's calls, by their numbers. */
export interface Attempts {
  semantics: Rules;
  facts: Facts[];
  /** Safe repeats of an earlier call, which add nothing to a count or a sum. */
  retries: Set<number>;
  /** These certainly had no effect, so later calls are not charged for them. */
  rejected: Set<number>;
}

/** Policy packs, made ready to apply. */
export interface Packs {
  /** Whether a rule may read this tool's results. */
  readsResultOf(tool: string): boolean;
  decide(run: Run, attempts: Attempts): CallDecision[];
}

/** Undefined where there are none. */
export function compilePacks(specs: PackSpec[]): Packs | undefined {
  if (specs.length === 0) return undefined;
  const packs = specs.map(compilePack);
  const read = new Set(packs.flatMap(({ lookups }) => [...lookups.values()].flatMap(({ tools }) => tools)));
  return {
    readsResultOf: (tool) => read.has(tool),
    decide(run, attempts) {
      const walks = packs.map((pack) => new Walk(pack, run, attempts));
      const decisions: CallDecision[] = [];
      run.calls.forEach(({ tool }, index) => {
        const decided: CallDecision = {
          call: index + 1,
          tool,
          decision: "allow",
          applied: [],
          unevaluated: [],
        };
        for (const walk of walks) walk.decide(decided);
        if (decided.applied.length + decided.unevaluated.length === 0) return;
        decided.applied.sort((a, b) => strictness(b.decision) - strictness(a.decision));
        decided.decision = decided.applied[0]?.decision ?? "allow";
        decisions.push(decided);
      });
      return decisions;
    },
  };
}

function compilePack({
  name,
  default: fallback = "allow",
  lookups = {},
  rules: specs,
}: PackSpec): CompiledPack {
  const rules = specs.map((spec) => compileRule(name, spec));
  const named = new Set(rules.flatMap(({ tools = [] }) => tools));
  const description = "No rule of this pack allows the call.";
  const slips = new Map<string, Slip[]>();
  return {
    lookups: new Map(Object.entries(lookups).map(([variable, spec]) => [variable, compileLookup(spec)])),
    byTool: new Map(
      [...named].map((tool) => [tool, rules.filter(({ tools }) => tools?.includes(tool) ?? true)]),
    ),
    general: rules.filter(({ tools }) => !tools),
    fallback: fallback === "allow" ? undefined : { rule: `${name}/default`, decision: fallback, description },
    slipsFor(tool) {
      const found = slips.get(tool) ?? rules.flatMap((rule) => slipsIn(rule, tool));
      slips.set(tool, found);
      return found;
    },
  };
}

function slipsIn({ applied, tools = [] }: CompiledRule, tool: string): Slip[] {
  if (applied.decision === "allow" || tools.includes(tool)) return [];
  return tools.filter((name) => mayBeSlipFor(name, tool)).map((name) => ({ rule: applied.rule, name }));
}

function compileRule(pack: string, spec: PackRule): CompiledRule {
  const { id, decision, description, tool, when, without, count, sum } = spec;
  return {
    applied: { rule: `${pack}/${id}`, decision, description },
    tools: tool === undefined ? undefined : [tool].flat(),
    when: when === undefined ? undefined : compileRuleExpression(when),
    without,
    limit: sum ? { of: compileRuleExpression(sum.of), over: sum.over } : count,
  };
}

/** A loop over a map sees the order of its keys, which the store does not keep. */
function asStored(value: Json): Json {
  return tryParseJson(canonicalJson(value)) ?? value;
}

/** Sums of decimals carry rounding, and exactly at a limit is not over it. */
const TOLERANCE = 1e-9;

/** One pack, going through one run's calls in order. */
class Walk {
  readonly #pack: CompiledPack;
  readonly #run: Run;
  readonly #attempts: Attempts;
  readonly #finders = new Map<string, Finder>();
  readonly #totals = new Map<CompiledRule, number>();
  #scope: CelInput | undefined;
  #input: CelInput | undefined;
  #index = 0;
  #bindings: Record<string, CelInput | undefined> = {};

  constructor(pack: CompiledPack, run: Run, attempts: Attempts) {
    this.#pack = pack;
    this.#run = run;
    this.#attempts = attempts;
  }

  decide({ call, tool, applied, unevaluated }: CallDecision): void {
    const { byTool, general, fallback } = this.#pack;
    const rules = byTool.get(tool) ?? general;
    this.#index = call - 1;
    if (rules.length > 0) this.#bindings = Object.create(null);
    const before = applied.length + unevaluated.length;
    for (const rule of rules) {
      const applies = this.#applies(rule);
      if (applies === true) applied.push(rule.applied);
      else if (applies !== false) unevaluated.push({ rule: rule.applied.rule, problem: applies });
    }
    if (fallback && applied.length + unevaluated.length === before) applied.push(fallback);

    // A misspelt rule would let every call through. A name that the semantics have is a tool of its own.
    const { semantics } = this.#attempts;
    for (const { rule, name } of semantics.has(tool) ? this.#pack.slipsFor(tool) : []) {
      const problem = `it names ${name}, which may be a slip for ${tool}. Correct it, or add ${name} to the tool semantics`;
      if (!semantics.has(name)) unevaluated.push({ rule, problem });
    }
  }

  /** Text says why it cannot be evaluated. */
  #applies(rule: CompiledRule): boolean | string {
    const { when, without, limit } = rule;
    const found = without === undefined ? null : this.#find(without);
    if (found) return false;
    if (when) {
      const value = this.#evaluate(when);
      if (value === false) return false;
      if (value !== true) return this.#problem(when, value, "true or false");
    }
    if (found === undefined) return `the call lacks an argument that the lookup "${without}" goes by`;
    if (!limit) return true;

    const value = limit.of ? this.#evaluate(limit.of) : 1;
    const amount = typeof value === "number" || typeof value === "bigint" ? Number(value) : Number.NaN;
    if (limit.of && !Number.isFinite(amount)) return this.#problem(limit.of, value, "a number");
    const { retries, rejected } = this.#attempts;
    const total = (this.#totals.get(rule) ?? 0) + (retries.has(this.#index + 1) ? 0 : amount);
    if (!rejected.has(this.#index + 1)) this.#totals.set(rule, total);
    return total > limit.over + TOLERANCE;
  }

  #evaluate({ names, evaluate }: Expression): CelResult {
    for (const name of names) if (!(name in this.#bindings)) this.#bindings[name] = this.#variable(name);
    return evaluate(this.#bindings as Record<string, CelInput>);
  }

  #problem({ names }: Expression, value: CelResult, expected: string): string {
    if (!isCelError(value)) return `it did not give ${expected}`;
    const missing = names.find((name) => this.#bindings[name] === undefined);
    if (missing === undefined) return value.message;
    return missing === "args" ? "the arguments are unreadable" : `no earlier call gave "${missing}"`;
  }

  #variable(name: string): CelInput | undefined {
    const { calls, messages, scope = {}, input = null } = this.#run;
    const call = calls[this.#index];
    switch (name) {
      case "args": {
        const args = this.#attempts.facts[this.#index]?.args;
        return args === undefined ? undefined : toCel(args);
      }
      case "tool":
        return call?.tool;
      case "scope":
        this.#scope ??= toCel(asStored(scope));
        return this.#scope;
      case "input":
        this.#input ??= toCel(asStored(input));
        return this.#input;
      case "user":
        return messages.slice(0, call?.afterMessages).findLast(isFromUser)?.content ?? "";
      default:
        return this.#find(name)?.value;
    }
  }

  #find(name: string): ReturnType<Finder["before"]> {
    const lookup = this.#pack.lookups.get(name);
    if (!lookup) return undefined;
    const finder = this.#finders.get(name) ?? new Finder(lookup, this.#run.calls, this.#attempts.facts);
    this.#finders.set(name, finder);
    return finder.before(this.#index);
  }
}
