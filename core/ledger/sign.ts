import { InputError } from "../errors.ts";
import type { Digest } from "../json/digest.ts";
import type { Signer } from "../keys/signer.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { append, type Commit, signingBy } from "./append.ts";
import { isSigned, type Ledger, readLedger, type SignedEntry } from "./ledger.ts";
import { type Evidence, encodeRecord, type SignOff, type Summary } from "./record.ts";
import { parentsFor } from "./standing.ts";
import { loadTrust, type Trust, whyNotApprover } from "./trust.ts";

export interface SignOffRequest {
  kind: SignOff["kind"];
  reason: string;
  evidence: Evidence;
  /** The digest of the policy that the reviewer was shown. */
  policy: Digest;
  summary: Summary;
  signer: Signer;
  now: Date;
  /** `parentsFor` the ledger that the reviewer was shown. With it, no approval lifts a rejection unseen. */
  parents?: Digest[];
}

/** Signs a decision and adds it to the ledger. Every refusal comes before anything is written. */
export async function signOff(
  workspace: Workspace,
  request: SignOffRequest,
  commit?: Commit,
): Promise<SignedEntry> {
  const { kind, evidence, policy, summary, signer, now } = request;
  const reason = request.reason.trim();
  if (!reason) throw new InputError("A sign-off needs a reason");

  const trust = await loadTrust(workspace, undefined, now);
  if (trust.policyDigest !== policy) {
    throw new InputError("The policy has changed since this review was shown. Look again, then sign");
  }
  const ledger = await readLedger(workspace, trust);
  const parents = parentsFor(ledger, evidence);
  if (kind === "approval") checkApproval(request, trust, ledger, parents);

  const bytes = encodeRecord({ kind, reason, evidence, policy, summary, parents, ...signingBy(signer, now) });
  const digest = await append(workspace, bytes, signer, commit);

  const { entries } = await readLedger(workspace, trust);
  const entry = entries.filter(isSigned).find((entry) => entry.digest === digest);
  if (!entry) throw new Error(`Record ${digest} was written, but cannot be read back`);
  return entry;
}

function checkApproval(request: SignOffRequest, trust: Trust, ledger: Ledger, parents: Digest[]): void {
  const { signer, summary } = request;
  const doubt = whyNotApprover(trust, signer.principal, signer.publicKey);
  if (doubt) throw new InputError(`${signer.principal} cannot approve, because ${doubt}`);
  if (ledger.state === "broken") {
    throw new InputError(`Nothing can be approved while the ledger is broken. ${ledger.problem}`);
  }
  if (request.parents && request.parents.join() !== parents.join()) {
    throw new InputError(
      "Someone has signed for this candidate since this review was shown. Look again, then sign",
    );
  }
  if (summary.accepted < summary.findings || summary.regressions > 0) {
    throw new InputError("An approval needs every finding accepted");
  }
  if (summary.acknowledged < summary.counts.unverifiable) {
    throw new InputError("An approval needs every unverifiable case acknowledged");
  }
}
