import type { Rulebook } from "../compare/rulebook.ts";
import { parsePacks } from "../policy/pack-format.ts";
import { parseSemantics, type Semantics } from "../semantics/semantics.ts";
import type { Recipe } from "../store/comparisons.ts";

type Texts = Pick<Recipe, "tools" | "packs">;

export function parseRecipe({ tools, packs }: Texts): {
  semantics: Semantics;
  policy: ReturnType<typeof parsePacks>;
  rulebook: Required<Rulebook>;
} {
  const semantics = parseSemantics(tools, "the tool semantics");
  const policy = parsePacks(packs);
  const rulebook = { ...semantics.spec, packs: policy.map(({ spec }) => spec) };
  return { semantics, policy, rulebook };
}

export function rulebookOf(texts: Texts): Rulebook {
  return parseRecipe(texts).rulebook;
}
