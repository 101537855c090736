import { InputError } from "../errors.ts";
import type { Comparison } from "../store/comparisons.ts";
import type { Store } from "../store/store.ts";
import { plural } from "../words.ts";
import { type CaseFilter, itemConditions } from "./cases.ts";
import type { Cause } from "./causes.ts";
import { type Decision, isAcceptance, isFindingKind, type Ruling } from "./rulings.ts";

/** Which findings and gaps a decision covers. Every part narrows it, and none at all means all of them. */
export interface ItemSelector extends Pick<CaseFilter, "kind" | "tool" | "facet" | "undecided"> {
  items?: string[];
  cases?: number[];
  exceptCases?: number[];
}

/** Decisions that were made together have one time. */
export interface UndoSelector extends ItemSelector {
  /** Only the last that was made on these items. */
  latest?: boolean;
}

/** By digest and not by row, since another process may save the same comparison again at any moment. */
const JOINED = `items i LEFT JOIN decisions d ON d.comparison = @id AND d.item = i.key
  WHERE i.comparison = (SELECT id FROM comparisons WHERE digest = @id)`;

/**
 * Saves a decision on each selected item that it suits, and returns their keys. No verdict ever changes. A regression
 * is accepted only by naming it or its case, never along with its group.
 */
export function decide(
  store: Store,
  comparison: Comparison,
  selector: ItemSelector,
  decision: Decision,
  isSigned: boolean,
): string[] {
  const { ruling, decidedAt } = decision;
  const reason = decision.reason.trim();
  if (isAcceptance(ruling) && !reason) throw new InputError("accepting a finding needs a reason");
  return store.write(() => {
    const items = select(store, comparison, selector).filter(({ kind }) => suits(ruling, kind));
    // To decide whatever is left, where nothing is, is no mistake.
    const { undecided, ...narrowing } = selector;
    const isRest = undecided && Object.values(narrowing).every((part) => part === undefined);
    if (items.length === 0 && !isRest) {
      throw new InputError(`there is no such ${ruling === "acknowledged" ? "gap" : "finding"} to decide`);
    }
    const regressions = items.filter((item) => item.ruling === "regression").length;
    if (isAcceptance(ruling) && regressions > 0 && !selector.items && !selector.cases) {
      throw new InputError(
        `${plural(regressions, "of these is marked as a regression", "of these are marked as regressions")}. Add --undecided to leave that as it is, or undo it first`,
      );
    }
    if (isSigned && items.some((item) => item.ruling)) throw signedAlready();
    const sql = "INSERT OR REPLACE INTO decisions VALUES (?, ?, ?, ?, ?)";
    for (const { key } of items) store.run(sql, comparison.summary.id, key, ruling, reason, decidedAt);
    return items.map(({ key }) => key);
  });
}

export function undo(
  store: Store,
  comparison: Comparison,
  { latest, ...selector }: UndoSelector,
  isSigned: boolean,
): string[] {
  if (isSigned) throw signedAlready();
  return store.write(() => {
    const decided = select(store, comparison, selector).filter(({ ruling }) => ruling);
    const last = decided
      .map(({ decidedAt }) => decidedAt)
      .sort()
      .at(-1);
    const keys = decided.flatMap(({ key, decidedAt }) => (latest && decidedAt !== last ? [] : key));
    for (const key of keys) {
      store.run("DELETE FROM decisions WHERE comparison = ? AND item = ?", comparison.summary.id, key);
    }
    return keys;
  });
}

function signedAlready(): InputError {
  return new InputError("these decisions are signed. To withdraw the approval, sign a rejection");
}

function suits(ruling: Ruling, kind: string): boolean {
  return isFindingKind(kind) !== (ruling === "acknowledged");
}

function select(
  store: Store,
  { summary }: Comparison,
  { items, cases, exceptCases, ...filter }: ItemSelector,
): { key: string; kind: string; tool: string | null; ruling: Ruling | null; decidedAt: string | null }[] {
  const conditions = [
    items && " AND i.key IN (SELECT value FROM json_each(@items))",
    cases && " AND i.number IN (SELECT value FROM json_each(@cases))",
    exceptCases && " AND i.number NOT IN (SELECT value FROM json_each(@exceptCases))",
    ...itemConditions(filter).map((condition) => ` AND ${condition}`),
  ];
  const values = {
    id: summary.id,
    ...filter,
    exceptCases: JSON.stringify(exceptCases),
    items: JSON.stringify(items),
    cases: JSON.stringify(cases),
  };
  return store.all(
    `SELECT i.key, i.kind, i.tool, d.ruling, d.decided_at AS decidedAt FROM ${JOINED}${conditions.filter(Boolean).join("")}`,
    values,
  );
}

export function undecidedIn(store: Store, comparison: Comparison, number: number): Set<string> {
  return new Set(select(store, comparison, { cases: [number], undecided: true }).map(({ key }) => key));
}

/** For each undecided item, what was last decided about the same thing in another comparison. */
function earlierDecisions(store: Store, { summary }: Comparison): ItemDecision[] {
  const sql = `SELECT item, ruling, reason, max(decided_at) AS decidedAt FROM decisions
    WHERE comparison <> @id AND item IN (SELECT key FROM ${JOINED} AND d.item IS NULL) GROUP BY item`;
  return store.all(sql, { id: summary.id });
}

/** How many of one cause's undecided items had one ruling before. */
export interface Offered extends Pick<Cause, "kind" | "tool"> {
  ruling: Ruling;
  count: number;
}

export function offeredDecisions(store: Store, comparison: Comparison): Offered[] {
  const earlier = earlierDecisions(store, comparison);
  if (earlier.length === 0) return [];
  const rulings = new Map(earlier.map(({ item, ruling }) => [item, ruling]));
  const items = select(store, comparison, { undecided: true }).filter(({ key }) => rulings.has(key));
  const alike = Map.groupBy(items, ({ key, kind, tool }) =>
    JSON.stringify({ kind, tool, ruling: rulings.get(key) }),
  );
  return [...alike].map(([group, { length }]) => ({ ...JSON.parse(group), count: length }));
}

/** Makes those earlier decisions again, and returns their items. */
export function decideAsBefore(
  store: Store,
  comparison: Comparison,
  selector: ItemSelector,
  now: Date,
): string[] {
  const selected = new Set(select(store, comparison, selector).map(({ key }) => key));
  const again = earlierDecisions(store, comparison).filter(({ item }) => selected.has(item));
  adoptDecisions(
    store,
    comparison,
    again.map((decision) => ({ ...decision, decidedAt: now.toISOString() })),
  );
  return again.map(({ item }) => item);
}

export interface ItemDecisions {
  decision?: Decision;
  /** What was last decided about the same thing in another comparison. It counts only once made again. */
  earlier?: Decision;
}

export function decisionsOn(store: Store, { summary }: Comparison, item: string): ItemDecisions {
  const all = store.all<Decision & { comparison: string }>(
    "SELECT comparison, ruling, reason, decided_at AS decidedAt FROM decisions WHERE item = ? ORDER BY decided_at DESC",
    item,
  );
  const find = (isHere: boolean): Decision | undefined => {
    const found = all.find(({ comparison }) => (comparison === summary.id) === isHere);
    return found && { ruling: found.ruling, reason: found.reason, decidedAt: found.decidedAt };
  };
  return { decision: find(true), earlier: find(false) };
}

export interface ItemDecision extends Decision {
  item: string;
}

export function listDecisions(store: Store, { summary }: Comparison): ItemDecision[] {
  return store.all(
    `SELECT item, ruling, reason, decided_at AS decidedAt FROM ${JOINED} AND d.item NOT NULL ORDER BY item`,
    { id: summary.id },
  );
}

/** Takes in someone else's decisions, without replacing any made here. */
export function adoptDecisions(store: Store, comparison: Comparison, decisions: ItemDecision[]): void {
  store.write(() => {
    const open = new Map(select(store, comparison, { undecided: true }).map(({ key, kind }) => [key, kind]));
    const fresh = decisions.filter(
      ({ item, ruling }) => open.has(item) && suits(ruling, open.get(item) ?? ""),
    );
    for (const { item, ruling, reason, decidedAt } of fresh) {
      const sql = "INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?, ?)";
      store.run(sql, comparison.summary.id, item, ruling, reason, decidedAt);
    }
  });
}
