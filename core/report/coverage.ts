import type { Origin, Profile } from "../runs/profile.ts";
import type { ComparisonSummary } from "../store/comparisons.ts";
import { plural } from "../words.ts";

/** Plain text that may quote a trace, so whoever shows it must make it visible. */
export interface CoverageNote {
  topic: string;
  text: string;
}

/** What a verdict vouches for, what it does not, and where its runs came from. */
export interface Coverage {
  covered: CoverageNote[];
  notCovered: CoverageNote[];
  origins: CoverageNote[];
}

type Compared = Pick<ComparisonSummary, "counts" | "passesWithoutWrites" | "unreviewedTools" | "packs"> &
  Record<"baseline" | "candidate", Pick<Profile, "runs" | "models" | "origins" | "scores">>;

/** The same in one line, where there is room for no more. */
export const COVERAGE_LINE =
  "A verdict covers the writes in these cases. Reads may differ, and it says nothing of answer quality or business rules.";

export const COVERAGE_LINE_WITH_PACKS =
  "A verdict covers the writes in these cases and the rules of the policy packs. It says nothing of answer quality.";

const NAMES_LISTED = 5;

export function coverageOf(compared: Compared): Coverage {
  const { counts, passesWithoutWrites, unreviewedTools, baseline, candidate, packs = [] } = compared;
  const scores = candidate.scores.map(({ name }) => name);
  return {
    covered: notes({
      Writes: `Enforced in ${plural(counts.pass + counts.hold, "case")}. A write that is new, changed, repeated, left out, early or out of order holds its case.`,
      Reads: "Compared only. Other reads and other wording are shown, and never change a verdict.",
      "Business rules":
        packs.length > 0 &&
        `Each of the candidate's calls was checked against ${listed(packs.map(({ name, version, rules }) => `${name} ${version} (${plural(rules, "rule")})`))}. A violation holds its case, even if the baseline did the same.`,
    }),
    notCovered: notes({
      "Unverifiable cases":
        counts.unverifiable > 0 &&
        `The traces cannot settle ${plural(counts.unverifiable, "case")}, which the verdict never counts as passed.`,
      "Unreviewed tools":
        unreviewedTools.length > 0 &&
        `Nobody has confirmed the effect of ${listed(unreviewedTools)}. A case where such calls differ cannot pass.`,
      "Passes without writes":
        passesWithoutWrites > 0 &&
        `In ${passesWithoutWrites.toLocaleString("en")} of ${plural(counts.pass, "passed case")} neither side wrote anything, which proves little.`,
      "Business rules":
        packs.length === 0 &&
        "A write that matches the baseline passes even if it breaks a rule. Only a policy pack checks rules.",
      "Answer quality":
        scores.length > 0
          ? `Not judged. The imported scores (${listed(scores)}) are their source's own claims.`
          : "Not judged. Only imported scores or a golden set measure it.",
      "Other cases": "Nothing is known about inputs that these runs do not include.",
    }),
    origins: notes({ Baseline: originOf(baseline), Candidate: originOf(candidate) }),
  };
}

const ORIGINS: Record<Origin, string> = {
  imported: "imported from traces",
  script: "scripted, with no model asked",
  model: "from a live model, against recorded tool results",
  agent: "from an agent program, against recorded tool results",
  artifact: "from a fixed plan, against recorded tool results",
  hybrid: "from a fixed plan whose model-decided fields are unproven, against recorded tool results",
  component: "from a program, against recorded tool results",
};

function originOf({ runs, models, origins }: Compared["baseline"]): string {
  const how = origins.map((origin) => ORIGINS[origin]).join("; or ");
  return `${plural(runs, "run")}${models.length > 0 ? ` of ${listed(models)}` : ""}${how && `, ${how}`}.`;
}

function notes(texts: Record<string, string | false>): CoverageNote[] {
  return Object.entries(texts).flatMap(([topic, text]) => (text ? [{ topic, text }] : []));
}

function listed(names: string[]): string {
  const more = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
