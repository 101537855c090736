import { InputError } from "../errors.ts";
import type { Comparison } from "../store/comparisons.ts";
import type { Store } from "../store/store.ts";
import { type CaseFilter, itemConditions } from "./cases.ts";
import { type Decision, isAcceptance, isFindingKind, type Ruling } from "./rulings.ts";

/** Which findings and gaps a decision covers. Every part narrows it, and none at all means all of them. */
export interface ItemSelector extends Pick<CaseFilter, "kind" | "tool" | "facet" | "undecided"> {
  items?: string[];
  cases?: number[];
  exceptCases?: number[];
}

/** By digest and not by row, since another process may save the same comparison again at any moment. */
const JOINED = `items i LEFT JOIN decisions d ON d.comparison = @id AND d.item = i.key
  WHERE i.comparison = (SELECT id FROM comparisons WHERE digest = @id)`;

/** Saves a decision on each selected item that it suits, and returns their keys. No verdict ever changes. */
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
    if (items.length === 0) {
      throw new InputError(`there is no such ${ruling === "acknowledged" ? "gap" : "finding"} to decide`);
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
  selector: ItemSelector,
  isSigned: boolean,
): string[] {
  if (isSigned) throw signedAlready();
  return store.write(() => {
    const keys = select(store, comparison, selector).flatMap(({ key, ruling }) => (ruling ? [key] : []));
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
): { key: string; kind: string; ruling: Ruling | null }[] {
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
    `SELECT i.key, i.kind, d.ruling FROM ${JOINED}${conditions.filter(Boolean).join("")}`,
    values,
  );
}

/** For each undecided item, what was last decided about the same thing in another comparison. */
export function earlierDecisions(store: Store, { summary }: Comparison): ItemDecision[] {
  return store.all(
    `SELECT item, ruling, reason, max(decided_at) AS decidedAt FROM decisions
     WHERE comparison <> @id AND item IN (SELECT key FROM ${JOINED} AND d.item IS NULL) GROUP BY item`,
    { id: summary.id },
  );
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
