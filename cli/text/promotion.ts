import type { EvidenceCase } from "../../core/promote/cases-behind.ts";
import type { Tally } from "../../core/promote/evidence.ts";
import { LEVEL_LABELS, STATE_LABELS, stepText } from "../../core/promote/lifecycle.ts";
import type { CandidateDetail, CandidateLine, PredicateLine } from "../../core/promote/view.ts";
import { scopeText, visibleLine } from "../../core/words.ts";
import { badge, dim, short } from "../output.ts";
import { predicateLines } from "./predicates.ts";

const LONG = 600;

export function listLines(candidates: CandidateLine[]): string[] {
  return candidates.flatMap(({ id, state, step, name, taskClass, scope, status, isUnpublished }) => [
    `${id}  ${(state === "canary" ? stepText(step) : STATE_LABELS[state].toLowerCase()).padEnd(15)} ${visibleLine(name)}  ${dim(visibleLine(`${taskClass}, ${scopeText(scope) || "no scope"}`))}`,
    `  ${visibleLine(status, LONG)}`,
    ...(isUnpublished
      ? [`  ${badge("hold", "NOT PUBLISHED")} The flag file still names it. Run "countersign tick".`]
      : []),
  ]);
}

export function detailLines(detail: CandidateDetail): string[] {
  const {
    type,
    author,
    level,
    fallback,
    gate,
    window,
    rungs,
    approvers,
    quorum,
    lapsed,
    alerts,
    records,
    consent,
  } = detail;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", title, ...lines] : [];
  const plain = (lines: (string | undefined)[]): string[] =>
    lines.flatMap((line) => (line ? `  ${visibleLine(line, LONG)}` : []));
  const tally = ({ failures, outcomes }: Tally): string => `${failures} of ${outcomes} failed`;
  return [
    ...listLines([detail]),
    ...plain([
      `Type ${type}, by ${author}. Level ${level}: ${LEVEL_LABELS[level]}. Its fallback is ${fallback}.`,
    ]),
    ...section(
      "Alerts",
      plain([...alerts, consent && `Shadow cannot run it until "countersign candidate allow ${detail.id}".`]),
    ),
    ...section(`Gate: ${detail.eligible ? "eligible" : "not eligible"}`, gate.flatMap(predicateLines)),
    ...section(
      `Approvals: ${approvers.length} of ${quorum}`,
      plain([
        detail.needsPeople ?? "The policy lets it serve with none.",
        ...approvers,
        ...lapsed.map(({ signer, why }) => `${signer} (does not count): ${why}`),
      ]),
    ),
    ...section("Canary", [
      ...rungs.map(
        (rung) =>
          `  ${`${rung.share}%`.padStart(4)}  ${tally(rung.candidate).padEnd(22)}${dim(`fallback: ${tally(rung.fallback)}`)}`,
      ),
      ...(window ?? []).flatMap(predicateLines),
    ]),
    ...section(
      "Records",
      plain(
        records.map(
          ({ digest, time, what, signer, state }) =>
            `${short(digest)} ${time} It ${what} (${signer}, ${state})`,
        ),
      ),
    ),
    "",
    dim(`Shown: ${detail.shown}`),
  ];
}

export function caseLines({
  predicate,
  cases,
}: {
  predicate: PredicateLine;
  cases: EvidenceCase[];
}): string[] {
  return [
    ...predicateLines(predicate),
    ...cases.map(({ grade, comparison, number, case: name = "(forgotten)", headline = "" }) =>
      visibleLine(`  ${grade.padEnd(13)}${short(comparison)} case ${number}  ${name}  ${headline}`, LONG),
    ),
    dim(`${cases.length} of ${predicate.cases} shown.`),
  ];
}
