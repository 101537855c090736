import { conductOf } from "../../compare/conduct.ts";
import type { CaseResult } from "../../compare/result.ts";
import { toolDefinitions } from "../../import/tool-definitions.ts";
import { type Digest, digestOf, sha256 } from "../../json/digest.ts";
import { canonicalJson } from "../../json/exact.ts";
import { outputOf } from "../../replay/outputs.ts";
import { loadCase } from "../../review/cases.ts";
import { hashedCaseKey, itemsOf } from "../../review/items.ts";
import { answerOf, type Run } from "../../runs/run.ts";
import { scoresOf } from "../../runs/selection.ts";
import type { Rules } from "../../semantics/rules.ts";
import { rulesIn } from "../../semantics/semantics.ts";
import { type Comparison, loadComparison } from "../../store/comparisons.ts";
import { digestOfRun, loadRun } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { Batch, CaseFacts, EvidenceKind } from "../evidence.ts";
import type { History } from "../history.ts";
import { levelOfCalls } from "../level.ts";
import { isSameScope } from "../scope.ts";

/** What evidence was judged under. */
export function rulesDigest({ semantics, packs }: { semantics: Digest; packs?: Digest }): Digest {
  return digestOf({ form: "rules/1", semantics, packs });
}

/** A shadow comparison's candidate files. They travel in a pack, so it is known as shadow on any machine. */
export function shadowFiles({ subject, manifest }: History): Digest[] {
  return [manifest.digest, digestOf({ form: "shadow/1", subject })];
}

/** Each live run is a case by itself, so that it cannot pass against another run of the same task. */
export function shadowCase(name: string, run: Digest): string {
  return `${name} #${run.slice(0, 8)}`;
}

export function traceDigest(id: string): Digest {
  return sha256(`trace ${id}`);
}

/**
 * Takes in every comparison of each candidate that is new here. Nobody chooses which: a bad replay cannot be
 * left out, and forgetting it afterwards does not take it back.
 */
export function harvest(store: Store, histories: History[]): void {
  const rows = store.all<{ id: Digest; files: string; candidate: Digest }>(
    `SELECT digest AS id, recipe ->> 'candidateFiles' AS files, summary ->> '$.evidence.candidate' AS candidate
     FROM comparisons WHERE digest NOT NULL`,
  );
  if (rows.length === 0) return;
  const [byFiles, byCandidate] = [
    Map.groupBy(rows, (row) => row.files),
    Map.groupBy(rows, (row) => row.candidate),
  ];
  for (const history of histories) {
    const { subject, manifest } = history;
    const found = {
      replay: [
        ...(byFiles.get(JSON.stringify([manifest.digest])) ?? []),
        ...(byCandidate.get(manifest.digest) ?? []),
      ],
      shadow: byFiles.get(JSON.stringify(shadowFiles(history))) ?? [],
    };
    for (const kind of ["replay", "shadow"] as const) {
      for (const { id } of found[kind]) {
        if (store.get("SELECT 1 FROM candidate_evidence WHERE candidate = ? AND comparison = ?", subject, id))
          continue;
        const batch = store.read(() => batchOf(store, loadComparison(store, id), history, kind));
        store.run(
          "INSERT OR IGNORE INTO candidate_evidence VALUES (?, ?, ?)",
          subject,
          id,
          JSON.stringify(batch),
        );
      }
    }
  }
}

function batchOf(store: Store, comparison: Comparison, { manifest }: History, kind: EvidenceKind): Batch {
  const { id, evidence, counts } = comparison.summary;
  const rules = rulesIn(comparison.recipe.tools);
  const tools = new Map<string, Set<Digest>>();
  const cases: CaseFacts[] = [];
  const total = counts.pass + counts.hold + counts.unverifiable;
  let level = 0;
  for (let number = 1; number <= total; number++) {
    const { result, runs } = loadCase(store, comparison, number);
    // A run that could not be read may have been of any scope.
    const isUnreadable = runs.baseline.length + runs.candidate.length === 0;
    if (!isUnreadable && !isSameScope(result.scope, manifest.scope)) continue;
    const recorded = runs.baseline.map((run) => loadRun(store, run));
    const made = runs.candidate.map((run) => loadRun(store, run));
    level = Math.max(level, levelOfCalls([], made, rules));
    for (const run of [...recorded, ...made]) noteTools(run, tools);
    const name = kind === "shadow" ? result.case.replace(/ #[0-9a-f]{8}$/, "") : result.case;
    cases.push({
      number,
      key: hashedCaseKey({ ...result, case: name }),
      runs: [...runs.baseline.map((run) => digestOfRun(store, run)), ...recorded.flatMap(traceOf)],
      ...factsOf(result, recorded, made, rules),
    });
  }
  return {
    comparison: id,
    kind,
    rules: rulesDigest(evidence),
    signedAs: { candidate: evidence.candidate, candidateRuns: evidence.candidateRuns },
    level,
    outOfScope: total - cases.length,
    tools: [...tools].map(([tool, definitions]) => [tool, [...definitions]]),
    cases,
  };
}

function factsOf(
  result: CaseResult,
  recorded: Run[],
  made: Run[],
  rules: Rules,
): Omit<CaseFacts, "number" | "key" | "runs"> {
  const items = itemsOf(result);
  const writes = made.flatMap((run) => {
    const { effects, unreviewed, unreadable, rejected } = conductOf(run, rules);
    return [...effects, ...unreviewed, ...unreadable, ...rejected].map(({ tool }) => tool);
  });
  const said = (run: Run): string => canonicalJson(outputOf(run) ?? answerOf(run) ?? null);
  const outputs = new Set(recorded.map(said));
  const startedAt = Date.parse((recorded[0] ?? made[0])?.startedAt ?? "");
  const violates = result.trials.some(({ findings }) => findings.some(({ kind }) => kind === "violation"));
  return {
    verdict: result.verdict,
    startedAt: Number.isNaN(startedAt) ? undefined : startedAt,
    findings: items.flatMap(({ key, subject }) => ("id" in subject ? key : [])),
    gaps: items.flatMap(({ key, subject }) => ("id" in subject ? [] : key)),
    writes: [...new Set(writes)],
    violates: violates || undefined,
    // Where replay checked the output field by field, a difference is a finding already.
    outputDiffers:
      (result.verdict === "pass" && made.some((run) => !run.replay?.fields && !outputs.has(said(run)))) ||
      undefined,
    isChecked: recorded.some((run) => run.feedback || scoresOf(run).size > 0) || undefined,
    noise: result.noise,
  };
}

function noteTools(run: Run, tools: Map<string, Set<Digest>>): void {
  for (const { tool } of run.calls) if (!tools.has(tool)) tools.set(tool, new Set());
  for (const definition of toolDefinitions(run.tools))
    tools.set(definition.name, (tools.get(definition.name) ?? new Set<Digest>()).add(digestOf(definition)));
}

function traceOf({ fields }: Run): Digest[] {
  return typeof fields?.traceId === "string" ? [traceDigest(fields.traceId)] : [];
}
