import type { Digest } from "../json/digest.ts";
import { holds, type Predicate } from "./predicate.ts";

/** Evidence that was produced outside a gate, which the gate can require by name. */
export interface OutsideCheck {
  kind: "golden" | "evalset" | "junit";
  name: string;
  passed: boolean;
  /** One sentence, with no trace content. */
  detail: string;
  /** Of the content that it was made from. */
  digest: Digest;
}

/** One predicate for each check that was given, or is required as NAME or KIND:NAME. A later pass washes out no failure. */
export function checkPredicates(checks: OutsideCheck[], required: string[]): Predicate[] {
  const fullName = ({ kind, name }: OutsideCheck): string => `${kind}:${name}`;
  const names = new Set([
    ...required,
    ...checks.filter((one) => !required.includes(fullName(one))).map(({ name }) => name),
  ]);
  return [...names].sort().map((name) => {
    const results = checks.filter((check) => check.name === name || fullName(check) === name);
    const worst = results.find(({ passed }) => !passed) ?? results.at(-1);
    return holds(worst?.passed ?? false, {
      id: `check:${name}`,
      label: `The check "${name}" passes`,
      missing: worst
        ? "It failed for this candidate, and that stands. Mend the candidate, and add it anew."
        : "No result has been added.",
      note: worst?.detail,
    });
  });
}
