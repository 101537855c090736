import type { PackSpec } from "../policy/pack-format.ts";
import { compilePacks, type Packs } from "../policy/packs.ts";
import { compileRules, type Rules } from "../semantics/rules.ts";
import type { SemanticsSpec } from "../semantics/semantics.ts";

/** The tool semantics and the policy packs. It crosses threads as JSON text. */
export type Rulebook = SemanticsSpec & { packs?: PackSpec[] };

let compiled: { rulebook: string; rules: Rules; packs?: Packs } | undefined;

/** Each task of a job brings the same one, so the last is kept. */
export function compile(rulebook: string): { rules: Rules; packs?: Packs } {
  if (compiled?.rulebook === rulebook) return compiled;
  const { packs, ...semantics }: Rulebook = JSON.parse(rulebook);
  compiled = { rulebook, rules: compileRules(semantics), packs: compilePacks(packs ?? []) };
  return compiled;
}
