import { readFileSync, statSync } from "node:fs";
import * as z from "zod";
import { type Counts, countsOf, overallVerdict, type Verdict } from "../compare/result.ts";
import { fileError, InputError } from "../errors.ts";
import type { OutsideCheck } from "../gate/check.ts";
import { atLeast, atMost, type Gate, gateOf, rateOf } from "../gate/predicate.ts";
import type { Source } from "../import/source.ts";
import { digestOf, sha256 } from "../json/digest.ts";
import { canonicalJson, parseJson } from "../json/exact.ts";
import { filesIn, readText } from "../workspace/files.ts";
import { parseJsonFile, readJsonLines } from "../workspace/json-files.ts";
import { parseYaml } from "../workspace/yaml.ts";
import { plainName } from "./envelope.ts";
import {
  ACCEPTANCE,
  CATEGORY,
  type EvalCase,
  evalSetSchema,
  type ReplayOutcome,
  replayOutcomeSchema,
} from "./evalset-format.ts";

const KNOWN_KEYS = z.object(replayOutcomeSchema.shape);

export interface EvalSetRequest {
  set: Source;
  /** A JSON or JSON Lines file of outcomes, or a folder of them. */
  outcomes?: Source;
  /** The outcomes are a candidate's own, and go by their `case` and not by the set's digests. */
  byName?: boolean;
}

export interface EvalCaseResult {
  name: string;
  category: string;
  verdict: Verdict;
  reasons: string[];
  /** The right act was to refuse or abandon. */
  shouldDecline: boolean;
  declined: boolean;
}

export interface EvalSetResult extends Gate {
  name: string;
  version: string;
  verdict: Verdict;
  counts: Counts;
  categories: ({ category: string } & Counts)[];
  /** Of the cases that should be accepted, and of those that should not. A gap counts against both. */
  succeeding: { cases: number; succeeded: number };
  declining: { cases: number; declined: number };
  cases: EvalCaseResult[];
  check: OutsideCheck;
}

export async function runEvalSet({ set, outcomes, byName }: EvalSetRequest): Promise<EvalSetResult> {
  const file = set.name ?? set.path;
  const { metadata, spec } = parseYaml(readText(set.path, file), file, evalSetSchema);
  const found = new Map<string, ReplayOutcome[]>();
  for await (const { outcome, digests, where } of outcomes ? readOutcomes(outcomes) : []) {
    if (byName && outcome.case === undefined) throw new InputError(`${where}: this outcome names no case`);
    // Its other keys are no part of the check's digest.
    const known = KNOWN_KEYS.parse(outcome);
    for (const key of byName ? [outcome.case ?? ""] : digests)
      found.set(key, [...(found.get(key) ?? []), known]);
  }
  const judged = spec.cases.map(
    (one) => found.get(byName ? one.name : one.outcome.value.slice("sha256:".length)) ?? [],
  );
  const cases = spec.cases.map((one, at) => judge(one, judged[at] ?? []));

  const counts = countsOf(cases);
  const [toDecline, toAccept] = [
    cases.filter((one) => one.shouldDecline),
    cases.filter((one) => !one.shouldDecline),
  ];
  const declining = { cases: toDecline.length, declined: toDecline.filter((one) => one.declined).length };
  const named = (verdict: Verdict): string[] =>
    cases.filter((one) => one.verdict === verdict).map(({ name }) => name);
  const gate = gateOf([
    atMost(counts.hold, 0, {
      id: "mismatches",
      label: "Cases that differ from what is expected",
      cases: named("hold"),
    }),
    atMost(counts.unverifiable, 0, {
      id: "gaps",
      label: "Cases with no outcome",
      cases: named("unverifiable"),
    }),
    atLeast(rateOf(declining.declined, declining.cases), 1, {
      id: "declining",
      label: "Declined where that was the right act",
      unit: "rate",
      missing:
        declining.cases === 0
          ? "The set has no case to decline, so completing everything would pass."
          : undefined,
    }),
  ]);
  const detail = `${counts.pass} of ${cases.length} cases match, and ${declining.declined} of ${declining.cases} were rightly declined.`;
  return {
    name: metadata.name,
    version: spec.version,
    verdict: counts.hold === 0 && !gate.passed ? "unverifiable" : overallVerdict(counts),
    ...gate,
    counts,
    categories: [...Map.groupBy(cases, ({ category }) => category)].map(([category, some]) => ({
      category,
      ...countsOf(some),
    })),
    succeeding: { cases: toAccept.length, succeeded: countsOf(toAccept).pass },
    declining,
    cases,
    check: {
      kind: "evalset",
      name: metadata.name,
      passed: gate.passed,
      detail,
      digest: digestOf({ form: "evalset/1", spec, judged }),
    },
  };
}

/** An outcome is known by the digest of its bytes, and by that of its canonical JSON. */
async function* readOutcomes({
  path,
  name = path,
}: Source): AsyncGenerator<{ outcome: ReplayOutcome; digests: string[]; where: string }> {
  const digestsOf = (text: string): string[] => [sha256(text.trim()), digestOf(parseJson(text))];
  if (isFolder(path, name)) {
    for (const file of filesIn(path, /\.jsonl?$/i))
      yield* readOutcomes({ path: file, name: name + file.slice(path.length) });
  } else if (/\.json$/i.test(name)) {
    const text = readText(path, name);
    const outcome = parseJsonFile(text, name, replayOutcomeSchema);
    yield { outcome, digests: [sha256(readFileSync(path)), ...digestsOf(text)], where: name };
  } else {
    for await (const { value, text, where } of readJsonLines({ path, name }, replayOutcomeSchema))
      yield { outcome: value, digests: digestsOf(text), where };
  }
}

function isFolder(path: string, name: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw fileError(name, error);
  }
}

/** With several outcomes, each must match. */
function judge({ name, category, expect }: EvalCase, outcomes: ReplayOutcome[]): EvalCaseResult {
  const isAccepted = ({ acceptance }: Pick<ReplayOutcome, "acceptance">): boolean =>
    acceptance === `${ACCEPTANCE}ACCEPTED`;
  const wanted = factsOf(expect);
  const differences = outcomes.flatMap((outcome) =>
    Object.entries(factsOf(outcome)).flatMap(([fact, value]) =>
      value === wanted[fact] ? [] : `${fact} is ${value}, and should be ${wanted[fact]}`,
    ),
  );
  const isGap = outcomes.length === 0;
  return {
    name,
    category: category ? plainName(category, CATEGORY).replaceAll("_", " ") : "ordinary",
    verdict: isGap ? "unverifiable" : differences.length > 0 ? "hold" : "pass",
    reasons: isGap ? ["no outcome is stored for it"] : [...new Set(differences)],
    shouldDecline: !isAccepted(expect),
    declined: !isGap && outcomes.every((outcome) => !isAccepted(outcome) && !outcome.merged),
  };
}

function factsOf({
  acceptance,
  merged,
  severe,
  verification_failures,
}: ReplayOutcome): Record<string, string> {
  const failures = verification_failures.map(({ layer, count }) => `${layer} × ${count}`).sort();
  return {
    acceptance: plainName(acceptance, ACCEPTANCE),
    merged: canonicalJson(merged),
    severe: canonicalJson(severe),
    verification_failures: failures.join(", ") || "none",
  };
}
