import type { Run } from "../runs/run.ts";
import { Facts } from "../semantics/outcome.ts";
import { type Rule, type Rules, ruleFor } from "../semantics/rules.ts";

/** The side-effect level, 0 to 4: the highest of the planned tools and of what the runs called. */
export function levelOfCalls(tools: string[], runs: Run[], rules: Rules): number {
  let level = 0;
  for (const tool of tools) level = Math.max(level, ...(rules.get(tool) ?? [undefined]).map(levelOfRule));
  for (const { calls } of runs)
    for (const call of calls)
      level = Math.max(level, levelOfRule(ruleFor(rules, call.tool, new Facts(call))));
  return level;
}

function levelOfRule(rule: Rule | undefined): number {
  return rule?.level ?? (rule?.effect === "read" ? 1 : 3);
}
