import { InputError } from "../errors.ts";
import type { Digest } from "../json/digest.ts";
import type { CaseLine } from "../review/cases.ts";
import { storedJson } from "../store/stored-json.ts";
import type { Desk } from "./desk.ts";
import { type EvidenceKind, GRADES, type Grade } from "./evidence.ts";
import { type PredicateLine, predicateLine } from "./view.ts";

/** A case behind a predicate. Once its comparison is forgotten, only its grade is left. */
export interface EvidenceCase extends Partial<Pick<CaseLine, "case" | "title" | "headline">> {
  kind: EvidenceKind;
  grade: Grade;
  comparison: Digest;
  number: number;
}

/** One page of the cases behind a predicate, the worst first. */
export function casesBehind(
  desk: Desk,
  wanted: string,
  predicateId: string,
  { offset, limit }: { offset: number; limit: number },
): { predicate: PredicateLine; cases: EvidenceCase[] } {
  const { gate, counted } = desk.find(wanted);
  const predicate = gate.predicates.find(({ id }) => id === predicateId);
  if (!predicate)
    throw new InputError(
      `its gate has no predicate "${predicateId}". It has ${gate.predicates.map(({ id }) => id).join(", ")}`,
    );
  const ids = new Set(predicate.cases);
  const sql = `SELECT line FROM cases JOIN comparisons ON comparisons.id = comparison WHERE digest = ? AND number = ?`;
  const cases = counted.all
    .filter(({ id }) => ids.has(id))
    .sort((a, b) => GRADES.indexOf(b.grade) - GRADES.indexOf(a.grade))
    .slice(offset, offset + limit)
    .map(({ kind, grade, comparison, facts: { number } }) => {
      const {
        case: name,
        title,
        headline,
      } = storedJson(desk.site.store.get<{ line: string }>(sql, comparison, number)?.line ?? "{}");
      return { kind, grade, comparison, number, case: name, title, headline };
    });
  return { predicate: predicateLine(predicate), cases };
}
