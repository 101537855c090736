import { explain, KIND_LABELS } from "../compare/explain.ts";
import { type CaseResult, rankOf } from "../compare/result.ts";
import type { Store } from "../store/store.ts";
import type { CaseLine, JudgedCase } from "./cases.ts";
import { facetsOf } from "./facets.ts";
import { hashedCaseKey, itemsOf } from "./items.ts";

const SEARCH_LENGTH = 2000;

export function saveCases(store: Store, comparison: number, firstNumber: number, batch: JudgedCase[]): void {
  store.draft(() => {
    batch.forEach(({ result, title, runs, scoreChange }, index) => {
      const at = [comparison, firstNumber + index];
      const { verdict } = result;
      const line = JSON.stringify({ case: result.case, scope: result.scope, title, ...headlineOf(result) });
      const listed = [
        verdict,
        rankOf(result.trials[0]),
        hashedCaseKey(result),
        searchText(result, title),
        line,
      ];
      store.run("INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?)", ...at, ...listed);
      store.run(
        "INSERT INTO case_results VALUES (?, ?, ?, ?)",
        ...at,
        JSON.stringify(result),
        JSON.stringify(runs),
      );
      for (const { key, subject } of itemsOf(result)) {
        store.run("INSERT INTO items VALUES (?, ?, ?, ?, ?)", ...at, key, subject.kind, subject.tool);
        facetsOf(subject, scoreChange).forEach(({ facet, baseline, candidate }, position) => {
          store.run(
            "INSERT INTO facets VALUES (?, ?, ?, ?, ?, ?, ?)",
            ...at,
            key,
            facet,
            position,
            baseline,
            candidate,
          );
        });
      }
    });
  });
}

function headlineOf({
  trials: [{ verdict, findings, gaps }],
}: CaseResult): Pick<CaseLine, "headline" | "kind"> {
  const [[finding], [gap]] = [findings, gaps];
  if (finding && verdict === "hold") return { headline: explain(finding).what, kind: finding.kind };
  return gap ? { headline: KIND_LABELS[gap.kind] + (gap.tool ? `: ${gap.tool}` : ""), kind: gap.kind } : {};
}

function searchText({ case: name, scope, trials }: CaseResult, title: string | undefined): string {
  const tools = trials.flatMap(({ writeTools, gaps }) => [...writeTools, ...gaps.map(({ tool }) => tool)]);
  const changes = trials.flatMap(({ findings }) =>
    findings.flatMap(({ changes }) => changes.flatMap(Object.values)),
  );
  const words = new Set([name, ...Object.values(scope ?? {}), title, ...tools, ...changes]);
  return [...words].join("\n").slice(0, SEARCH_LENGTH).toLowerCase();
}
