import { InputError } from "../../core/errors.ts";
import { caseDetail } from "../../core/review/case-detail.ts";
import { type CaseFilter, caseNumbers, listCases, loadCase, markOpened } from "../../core/review/cases.ts";
import { causesOf, facetsOfCause } from "../../core/review/causes.ts";
import { decide, decideAsBefore, type ItemSelector, undo } from "../../core/review/decisions.ts";
import type { Ruling } from "../../core/review/rulings.ts";
import { changeDecisions, propose, standings } from "../../core/review/sign-off.ts";
import {
  type Comparison,
  listComparisons,
  loadComparison,
  pinComparison,
} from "../../core/store/comparisons.ts";
import { Store } from "../../core/store/store.ts";
import { plural } from "../../core/words.ts";
import { type GlobalOptions, workspaceOf } from "../options.ts";
import { print } from "../output.ts";
import { caseLines, listLines, overviewLines } from "../text/review.ts";

export async function list(options: GlobalOptions): Promise<void> {
  const workspace = workspaceOf(options);
  using store = new Store(workspace);
  const standingOf = await standings(workspace);
  const comparisons = listComparisons(store, -1).map((one) => ({
    ...one,
    standing: standingOf(one.evidence),
  }));
  print(options, { comparisons }, () => listLines(comparisons));
}

type ShowOptions = GlobalOptions & CaseFilter & { limit: number; offset: number };

export async function show(id: string, name: string | undefined, options: ShowOptions): Promise<void> {
  const workspace = workspaceOf(options);
  using store = new Store(workspace);
  if (name !== undefined) {
    const comparison = loadComparison(store, id);
    const trials = caseNumbers(store, comparison, name).flatMap((number) => {
      markOpened(store, comparison, number);
      return loadCase(store, comparison, number).result.trials.map((_, at) =>
        caseDetail(store, comparison, number, at),
      );
    });
    return print(options, { trials }, () => trials.flatMap(caseLines));
  }
  using comparison = pinComparison(store, id);
  const { verdict, kind, tool, facet, search, undecided, limit, offset } = options;
  const overview = {
    ...comparison.summary,
    causes: causesOf(store, comparison).map((cause) => ({
      ...cause,
      facets: facetsOfCause(store, comparison, cause),
    })),
    proposal: await propose(workspace, store, comparison),
    ...listCases(store, comparison, { verdict, kind, tool, facet, search, undecided }, { limit, offset }),
  };
  print(options, overview, () => overviewLines(overview));
}

interface SelectorOptions extends GlobalOptions, Pick<ItemSelector, "kind" | "tool" | "facet" | "undecided"> {
  except?: string[];
  case?: string[];
  item?: string[];
  all?: boolean;
}

export async function decideItems(
  id: string,
  options: SelectorOptions & { as: Ruling | "before"; reason: string },
): Promise<void> {
  const [{ as: ruling, reason }, now] = [options, new Date()];
  const items = await onSelected(id, options, (store, comparison, selector, isSigned) =>
    ruling === "before"
      ? decideAsBefore(store, comparison, selector, now)
      : decide(store, comparison, selector, { ruling, reason, decidedAt: now.toISOString() }, isSigned),
  );
  print(options, { items }, () => [`Saved ${plural(items.length, "decision")}.`]);
}

export async function undoItems(id: string, options: SelectorOptions): Promise<void> {
  const items = await onSelected(id, options, undo);
  print(options, { items }, () => [`Took back ${plural(items.length, "decision")}.`]);
}

async function onSelected(
  id: string,
  options: SelectorOptions,
  act: (store: Store, comparison: Comparison, selector: ItemSelector, isSigned: boolean) => string[],
): Promise<string[]> {
  const { kind, tool, facet, undecided, item: items, case: names, except, all } = options;
  if ([kind, tool, facet, undecided, items, names, all].every((given) => given === undefined)) {
    throw new InputError("say which: --case, --kind, --tool, --facet, --item, --undecided or --all");
  }
  const workspace = workspaceOf(options);
  using store = new Store(workspace);
  return await changeDecisions(workspace, store, loadComparison(store, id), (isSigned) => {
    const comparison = loadComparison(store, id);
    const [cases, exceptCases] = [names, except].map((some) =>
      some?.flatMap((name) => caseNumbers(store, comparison, name)),
    );
    return act(store, comparison, { kind, tool, facet, undecided, items, cases, exceptCases }, isSigned);
  });
}
