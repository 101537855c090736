import type { CaseResult, FindingKind, GapKind, SideName, Verdict } from "../compare/result.ts";
import { InputError } from "../errors.ts";
import type { Scope } from "../runs/scope.ts";
import type { Comparison } from "../store/comparisons.ts";
import type { Store } from "../store/store.ts";
import { storedJson } from "../store/stored-json.ts";

export interface JudgedCase {
  result: CaseResult;
  title?: string;
  /** How an imported score that both sides have moved. */
  scoreChange?: number;
  /** The store's ids of each side's runs, which a trial's `index` counts in. */
  runs: Record<SideName, number[]>;
}

/** What a list shows of a case. */
export interface CaseLine {
  /** Its address in the comparison, from 1. */
  number: number;
  case: string;
  scope?: Scope;
  /** The start of the user's first message. */
  title?: string;
  verdict: Verdict;
  /** The first divergence or the first gap, in a few words. */
  headline?: string;
  kind?: FindingKind | GapKind;
  items: number;
  decided: number;
  regressions: number;
  opened: boolean;
}

export interface CaseFilter {
  verdict?: Verdict;
  kind?: string;
  tool?: string;
  facet?: string;
  /** Looks in case names, first messages, tools, changed paths and their values. */
  search?: string;
  undecided?: boolean;
}

const ITEMS = `items i LEFT JOIN decisions d ON d.comparison = @id AND d.item = i.key
  WHERE i.comparison = c.comparison AND i.number = c.number`;

/** Conditions on an item `i` and its decision `d`. A list and a decision share them, so they cover the same. */
export function itemConditions({ kind, tool, facet, undecided }: CaseFilter): string[] {
  const hasFacet = `EXISTS (SELECT 1 FROM facets f
    WHERE (f.comparison, f.number, f.key, f.facet) = (i.comparison, i.number, i.key, @facet))`;
  return [
    kind !== undefined && "i.kind = @kind",
    tool !== undefined && "coalesce(i.tool, '') = @tool",
    facet !== undefined && hasFacet,
    undecided && "d.item IS NULL",
  ].filter((condition) => typeof condition === "string");
}

function conditions({ verdict, search, ...filter }: CaseFilter): string {
  const onItem = itemConditions(filter);
  return [
    "c.comparison = @row",
    verdict && "c.verdict = @verdict",
    search && "instr(c.search, @search)",
    onItem.length > 0 && `EXISTS (SELECT 1 FROM ${ITEMS} AND ${onItem.join(" AND ")})`,
  ]
    .filter(Boolean)
    .join(" AND ");
}

/** One page of cases: held first, then unverifiable, then passed. */
export function listCases(
  store: Store,
  { row, summary }: Comparison,
  filter: CaseFilter,
  page: { offset: number; limit: number },
): { total: number; cases: CaseLine[] } {
  const values = { ...filter, ...page, row, id: summary.id, search: filter.search?.toLowerCase() };
  const matching = `FROM cases c WHERE ${conditions(filter)}`;
  // A search reads every row, and does that fastest in the table's own order.
  const order = filter.search ? "+rank DESC, number" : "rank DESC, number";
  // A line counts what the list is about, which may be only a part of its case.
  const items = [ITEMS, ...itemConditions({ ...filter, undecided: false })].join(" AND ");
  const rows = store.all<Omit<CaseLine, "opened"> & { line: string; opened: number }>(
    `SELECT number, verdict, line,
       (SELECT count(*) FROM ${items}) AS items,
       (SELECT count(d.item) FROM ${items}) AS decided,
       (SELECT count(*) FROM ${items} AND d.ruling = 'regression') AS regressions,
       EXISTS (SELECT 1 FROM opened_cases o WHERE o.comparison = @id AND o.key = c.key) AS opened
     FROM (SELECT number ${matching} ORDER BY ${order} LIMIT @limit OFFSET @offset)
     CROSS JOIN cases c USING (number) WHERE c.comparison = @row ORDER BY +rank DESC, number`,
    values,
  );
  const isAll = page.offset === 0 && rows.length < page.limit;
  return {
    total: isAll
      ? rows.length
      : (store.get<{ total: number }>(`SELECT count(*) AS total ${matching}`, values)?.total ?? 0),
    cases: rows.map(({ line, opened, ...rest }) => ({ ...storedJson(line), ...rest, opened: opened === 1 })),
  };
}

/** Where a case is in the list, from 0. Undefined if the filter leaves it out. */
export function placeOf(
  store: Store,
  { row, summary }: Comparison,
  filter: CaseFilter,
  number: number,
): number | undefined {
  const values = { ...filter, row, number, id: summary.id, search: filter.search?.toLowerCase() };
  const matching = `FROM cases c WHERE ${conditions(filter)}`;
  const found = store.get<{ rank: number }>(`SELECT rank ${matching} AND number = @number`, values);
  const before = `SELECT count(*) AS place ${matching} AND rank >= @rank AND (rank > @rank OR number < @number)`;
  return found && store.get<{ place: number }>(before, { ...values, ...found })?.place;
}

export function loadCase(store: Store, { row }: Comparison, number: number): JudgedCase {
  const found = store.get<{ result: string; runs: string; line: string }>(
    "SELECT result, runs, line FROM case_results JOIN cases USING (comparison, number) WHERE comparison = ? AND number = ?",
    row,
    number,
  );
  if (!found) throw new InputError(`this comparison has no case number ${number}`);
  return {
    result: storedJson(found.result),
    runs: storedJson(found.runs),
    title: storedJson(found.line).title,
  };
}

/** Every case's result, in the order of their numbers. */
export function* resultsOf(store: Store, { row }: Comparison): Generator<CaseResult, undefined> {
  const sql = "SELECT result FROM case_results WHERE comparison = ? ORDER BY number";
  for (const result of store.db.prepare<number, string>(sql).pluck().iterate(row)) yield storedJson(result);
}

/** Every case, the worst first, read one at a time. */
export function* worstFirst(store: Store, comparison: Comparison): Generator<JudgedCase> {
  const sql = "SELECT number FROM cases WHERE comparison = ? ORDER BY rank DESC, number";
  for (const { number } of store.all<{ number: number }>(sql, comparison.row))
    yield loadCase(store, comparison, number);
}

/** One for each scope that has a case of this name. */
export function caseNumbers(store: Store, { row }: Comparison, name: string): number[] {
  const sql = "SELECT number FROM cases WHERE comparison = ? AND line ->> 'case' = ?";
  const numbers = store.all<{ number: number }>(sql, row, name).map(({ number }) => number);
  if (numbers.length === 0) throw new InputError(`this comparison has no case "${name}"`);
  return numbers;
}

/** A sign-off says how many held cases the reviewer looked at. */
export function markOpened(store: Store, { row, summary }: Comparison, number: number): void {
  const sql =
    "INSERT OR IGNORE INTO opened_cases SELECT ?, key FROM cases WHERE comparison = ? AND number = ?";
  store.run(sql, summary.id, row, number);
}
