import { callsText, explain } from "../compare/explain.ts";
import type { CaseResult, Change } from "../compare/result.ts";
import type { Cause } from "../review/causes.ts";
import { itemsOf } from "../review/items.ts";
import type { ComparisonSummary } from "../store/comparisons.ts";
import type { Coverage, CoverageNote } from "./coverage.ts";

/** What every format of report is written from. */
export interface Report {
  summary: ComparisonSummary;
  causes: Cause[];
  coverage: Coverage;
  /** The runs that could not be read. */
  problems: string[];
  /** The worst first. It can be read once. */
  cases: Iterable<CaseResult>;
}

/** A finding or a gap, in words. `what` and `changes` may quote a trace. */
export interface Point {
  what: string;
  /** Why it matters, or what would close it. */
  why: string;
  calls?: string;
  changes: Change[];
}

export function pointsOf(result: CaseResult): Point[] {
  return itemsOf(result).map(({ subject }) =>
    "changes" in subject
      ? { ...explain(subject), calls: callsText(subject), changes: subject.changes }
      : { what: subject.detail, why: subject.remedy, changes: [] },
  );
}

export function coverageSections({ covered, notCovered, origins }: Coverage): [string, CoverageNote[]][] {
  return [
    ["What this verdict covers", covered],
    ["What it does not cover", notCovered],
    ["Where the runs came from", origins],
  ];
}
