import type { Rulebook } from "../compare/rulebook.ts";
import { parsePacks } from "../policy/pack-format.ts";
import { parseSemantics } from "../semantics/semantics.ts";
import type { Recipe } from "../store/comparisons.ts";

export function rulebookOf({ tools, packs }: Pick<Recipe, "tools" | "packs">): Required<Rulebook> {
  return {
    ...parseSemantics(tools, "the tool semantics").spec,
    packs: parsePacks(packs).map(({ spec }) => spec),
  };
}
