import type { Assessment, Situation } from "./assess.ts";
import { signerOf, timeOf } from "./history.ts";
import { shareOf, stepText } from "./lifecycle.ts";
import type { RouteEntry, RouteTable } from "./routing.ts";

export function routeTable(
  assessments: Assessment[],
  { trust, terms, packs, broken }: Situation,
): RouteTable {
  const started = ({ history: { place } }: Assessment): number => (place.start ? timeOf(place.start) : 0);
  const entries = assessments
    .toSorted((a, b) => started(b) - started(a) || (a.history.id < b.history.id ? -1 : 1))
    .map(({ history, quorum, refusal, denial, freshUntil }): RouteEntry => {
      const { id, subject, state, manifest, place, heads } = history;
      const { name, taskClass, scope, fallback } = manifest;
      const people = quorum.counted.map(signerOf);
      const approvers = people.map(({ principal }) => principal);
      const keysEnd = trust.signers.flatMap(({ publicKey, validBefore = Infinity }) =>
        validBefore >= trust.now.getTime() && people.some((one) => one.publicKey === publicKey)
          ? validBefore
          : [],
      );
      const authority = quorum.isMet
        ? `approved by ${approvers.join(", ")}`
        : "allowed by the policy with no approval";
      const evaluation = (quorum.counted.at(-1) ?? place.start)?.event.body.evaluation;
      return {
        id,
        subject,
        name,
        state,
        taskClass,
        scope,
        fallback,
        share: shareOf(place.step),
        until: Math.min(freshUntil, ...keysEnd),
        why: `It is ${state === "stable" ? "" : "a "}${stepText(place.step)}, ${authority}, in this scope, with fresh outcomes.`,
        refusal,
        isDenied: denial !== undefined,
        evidence: { digest: evaluation?.evidence ?? "", approvers, records: heads },
      };
    });
  return {
    entries,
    policy: terms.policy,
    packs,
    anchored: trust.anchored,
    problem: broken && `The ledger is broken. ${broken}`,
  };
}
