import { callsText, countsText, explain, verdictSentence } from "../../core/compare/explain.ts";
import type { CaseReport, ReportedCase } from "../../core/compare/report.ts";
import { type Counts, type Finding, type Gap, overallVerdict } from "../../core/compare/result.ts";
import { type Calibration, describeNoise } from "../../core/noise/calibrate.ts";
import { COVERAGE_LINE, COVERAGE_LINE_WITH_PACKS } from "../../core/report/coverage.ts";
import { caseName, plural, visibleLine } from "../../core/words.ts";
import { badge, dim, short } from "../output.ts";

const CASES_SHOWN = 20;
const FINDINGS_SHOWN = 3;
const CHANGES_SHOWN = 6;

/** The worst cases first, and the verdict last, where a terminal leaves it in view. */
export function comparisonLines(
  counts: Counts,
  cases: Iterable<ReportedCase>,
  id?: string,
  noise?: Calibration,
  hasPacks = false,
): string[] {
  // By rank, and only as many of each as could be shown.
  const shown: string[][][] = [];
  for (const { rank, json } of cases) {
    shown[rank] ??= [];
    if (rank > 0 && shown[rank].length < CASES_SHOWN) shown[rank].push(caseLines(JSON.parse(json)));
  }
  const lines = shown.reverse().flat().slice(0, CASES_SHOWN).flat();
  const left = counts.hold + counts.unverifiable - CASES_SHOWN;
  if (left > 0) lines.push(`${more(left, "case", "")} ${dim("--json lists them all.")}`, "");
  lines.push(...verdictLines(counts, noise, hasPacks));
  if (id) lines.push(`Saved. Review it in the app, or with: countersign show ${short(id)}`);
  return lines;
}

function caseLines(report: CaseReport): string[] {
  const findings = report.verdict === "hold" ? report.findings : [];
  return [
    `${badge(report.verdict)} ${visibleLine(caseName(report))}`,
    ...findings.slice(0, FINDINGS_SHOWN).flatMap((finding) => findingLines(finding, CHANGES_SHOWN)),
    ...more(findings.length - FINDINGS_SHOWN, "finding", "  "),
    ...report.gaps.slice(0, FINDINGS_SHOWN).flatMap(gapLines),
    ...more(report.gaps.length - FINDINGS_SHOWN, "gap", "  "),
    "",
  ];
}

export function verdictLines(counts: Counts, noise?: Calibration, hasPacks = false): string[] {
  return [
    `${badge(overallVerdict(counts))} ${verdictSentence(counts, hasPacks)}`,
    countsText(counts),
    ...(noise ? describeNoise(noise) : []),
    dim(hasPacks ? COVERAGE_LINE_WITH_PACKS : COVERAGE_LINE),
  ];
}

export function findingLines(finding: Finding, limit: number): string[] {
  const { kind, changes } = finding;
  const value = (text: string | undefined): string =>
    text === undefined ? dim("absent") : visibleLine(text, 100);
  return [
    `  ${kind}: ${visibleLine(explain(finding).what)} ${dim(`(${callsText(finding)})`)}`,
    ...(finding.rule ? [`    ${visibleLine(explain(finding).why, 500)}`] : []),
    ...(finding.unprecedented ? ["    No baseline trial made this write."] : []),
    ...changes.slice(0, limit).map(({ path, baseline, candidate }) => {
      const isOneSided = (finding.baselineCall === null) !== (finding.candidateCall === null);
      const values = isOneSided ? value(baseline ?? candidate) : `${value(baseline)} → ${value(candidate)}`;
      return `    ${visibleLine(path)}: ${values}`;
    }),
    ...more(changes.length - limit, "value", "    "),
  ];
}

export function gapLines({ detail, remedy }: Gap): string[] {
  return [`  gap: ${visibleLine(detail, 500)}`, `    ${dim(remedy)}`];
}

export function more(count: number, noun: string, indent: string): string[] {
  return count > 0 ? [indent + dim(`And ${plural(count, `more ${noun}`)}.`)] : [];
}
