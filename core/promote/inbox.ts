import { mayApprove } from "../ledger/trust.ts";
import type { Desk } from "./desk.ts";
import { whyNotApprovable, whyNotBy } from "./moves.ts";
import type { Person } from "./people.ts";

/** The ids of those that one of these people could approve now. Someone with no trusted key yet sees them all. */
export function inboxOf(desk: Desk, people: Required<Person>[]): string[] {
  const { situation } = desk;
  const approvers = people.filter(({ principal, publicKey }) =>
    mayApprove(situation.trust, principal, publicKey),
  );
  return desk.assessments
    .filter((one) => !whyNotApprovable(one, situation))
    .filter((one) => approvers.length === 0 || approvers.some((person) => !whyNotBy(one, situation, person)))
    .map(({ history }) => history.id);
}
