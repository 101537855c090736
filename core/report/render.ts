import { jsonWithCases, reportCase } from "../compare/report.ts";
import type { CaseResult } from "../compare/result.ts";
import { worstFirst } from "../review/cases.ts";
import { causesOf } from "../review/causes.ts";
import type { Comparison } from "../store/comparisons.ts";
import { problemsOf } from "../store/sides.ts";
import type { Store } from "../store/store.ts";
import { coverageOf } from "./coverage.ts";
import type { ReportFormat } from "./formats.ts";
import { htmlReport } from "./html.ts";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import type { Report } from "./report.ts";

const WRITERS: Record<ReportFormat, (report: Report) => Iterable<string>> = {
  markdown: markdownReport,
  junit: junitReport,
  html: htmlReport,
  json: jsonReport,
};

/** A report in pieces, so that one of any size can be written as it is made. */
export function renderReport(store: Store, comparison: Comparison, format: ReportFormat): Iterable<string> {
  const { summary } = comparison;
  const cases = worstFirst(store, comparison).map(({ result }): CaseResult => result);
  return WRITERS[format]({
    summary,
    cases,
    causes: causesOf(store, comparison),
    coverage: coverageOf(summary),
    problems: problemsOf(store, summary),
  });
}

function jsonReport({
  summary: { verdict, counts, id, noise },
  problems,
  coverage,
  causes,
  cases,
}: Report): Generator<string> {
  const head = { verdict, counts, id, noise, problems, coverage, causes };
  return jsonWithCases(head, Iterator.from(cases).map(reportCase));
}
