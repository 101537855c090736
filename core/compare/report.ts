import { type CaseResult, firstDivergence, rankOf, type TrialResult, type Verdict } from "./result.ts";

/** A case as `compare --json` prints it. It is held as text, since a comparison may have millions. */
export interface ReportedCase {
  verdict: Verdict;
  rank: number;
  noise?: CaseResult["noise"];
  json: string;
}

export interface TrialReport extends Pick<TrialResult, "verdict" | "findings" | "signals" | "gaps"> {
  baselineTrial?: string;
  candidateTrial?: string;
  firstDivergence: ReturnType<typeof firstDivergence>;
}

/** The worst trial's fields, and the other trials where the candidate ran more than once. */
export interface CaseReport extends Pick<CaseResult, "case" | "scope">, TrialReport {
  otherTrials?: TrialReport[];
}

export function reportCase({
  case: name,
  scope,
  trials: [worst, ...others],
  noise,
}: CaseResult): ReportedCase {
  const otherTrials = others.length > 0 ? others.map(reportTrial) : undefined;
  const report: CaseReport = { case: name, scope, ...reportTrial(worst), otherTrials };
  return { verdict: worst.verdict, rank: rankOf(worst), noise, json: JSON.stringify(report) };
}

function reportTrial(trial: TrialResult): TrialReport {
  const { verdict, baseline, candidate, findings, signals, gaps } = trial;
  return {
    verdict,
    baselineTrial: baseline?.trial,
    candidateTrial: candidate?.trial,
    firstDivergence: firstDivergence(trial),
    findings,
    signals,
    gaps,
  };
}

const LENGTH_PER_PIECE = 1 << 18;

/** `head` with its `cases` added, a line each. It comes in pieces, so that any number can be written. */
export function* jsonWithCases(head: object, cases: Iterable<ReportedCase>): Generator<string> {
  let text = `${JSON.stringify(head).slice(0, -1)},"cases":[`;
  let separator = "\n";
  for (const { json } of cases) {
    text += separator + json;
    separator = ",\n";
    if (text.length < LENGTH_PER_PIECE) continue;
    yield text;
    text = "";
  }
  yield `${text}]}\n`;
}
