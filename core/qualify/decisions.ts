import { InputError } from "../errors.ts";
import { type Digest, digestOf } from "../json/digest.ts";
import { automationSigner } from "../keys/automation.ts";
import type { Signer } from "../keys/signer.ts";
import { appendEvent } from "../ledger/append.ts";
import { readLedger } from "../ledger/ledger.ts";
import { headsOf } from "../ledger/lineage.ts";
import { loadTrust, whyNotApprover } from "../ledger/trust.ts";
import type { Store } from "../store/store.ts";
import { emit } from "../telemetry/telemetry.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { QualificationBody } from "./events.ts";
import {
  historyOf,
  type Qualification,
  qualificationOf,
  readRecords,
  type Subject,
  subjectDigest,
} from "./standing.ts";

export interface Acceptance {
  reason: string;
  /** The digest of the qualification that the person saw. */
  shown: Digest;
  signer: Signer;
  now: Date;
}

export function requireProposal({ proposed, predicates }: Qualification): void {
  const unmet = predicates.filter(({ met }) => !met).map(({ label, missing }) => `${label}: ${missing}`);
  if (!proposed) throw new InputError(`No higher level is proposed. ${unmet.join(" ")}`);
}

/** A person takes a playbook up one level. Nothing else ever does. */
export async function acceptLevel(
  workspace: Workspace,
  store: Store,
  subject: Subject,
  { reason, shown, signer, now }: Acceptance,
): Promise<Digest> {
  const records = await readRecords(workspace, store, now);
  const current = qualificationOf(records, subject);
  const { playbook, component, level: from, proposed: to = from, definition, evidence, tally } = current;
  requireProposal(current);
  if (current.digest !== shown)
    throw new InputError("The evidence has changed since it was shown. Look again, then sign");
  if (reason.trim() === "") throw new InputError("An acceptance needs a reason");
  const doubt = whyNotApprover(records.trust, signer.principal, signer.publicKey);
  if (doubt) throw new InputError(`This acceptance would not count, because ${doubt}`);
  const covered = {
    definition: definition.digest,
    thresholds: digestOf(definition.thresholds),
    evidence,
    tally,
  };
  const body = { kind: "acceptance" as const, playbook, component, from, to, ...covered };
  const id = subjectDigest(subject);
  const record = await appendEvent(
    workspace,
    { family: "qualification", subject: id, parents: headsOf(current.history), reason, body },
    signer,
    now,
  );
  void emit("transition", { id, record, kind: "acceptance", from, to, risk: definition.risk });
  return record;
}

export type Reset = Omit<Extract<QualificationBody, { kind: "reset" }>, "kind"> & { reason: string };

/** Takes authority away, so it needs no passphrase and no valid playbook. A severe outcome is recorded once. */
export async function resetQualifications(
  workspace: Workspace,
  resets: Reset[],
  now: Date,
): Promise<Digest[]> {
  if (resets.length === 0) return [];
  const ledger = await readLedger(workspace, await loadTrust(workspace, undefined, now));
  const records: Digest[] = [];
  for (const { reason, ...reset } of resets) {
    const [id, history] = [subjectDigest(reset), historyOf({ ledger }, reset)];
    const isKnown = history.some(
      ({ event: { body } }) => body.kind === "reset" && reset.outcome && body.outcome === reset.outcome,
    );
    if (isKnown) continue;
    const draft = {
      family: "qualification" as const,
      subject: id,
      parents: headsOf(history),
      reason,
      body: { kind: "reset" as const, ...reset },
    };
    const record = await appendEvent(workspace, draft, automationSigner(), now);
    void emit("transition", { id, record, kind: "reset" });
    records.push(record);
  }
  return records;
}

/** An operator's own reset, of a playbook that the workspace knows. */
export async function resetByHand(
  workspace: Workspace,
  store: Store,
  subject: Subject,
  reason: string,
  now: Date,
): Promise<Digest[]> {
  const { playbook, component, history } = qualificationOf(await readRecords(workspace, store, now), subject);
  // A misspelt component must not look like a reset that worked.
  const sql = "SELECT 1 FROM playbook_outcomes WHERE playbook = ? AND component = ?";
  if (history.length === 0 && !store.get(sql, playbook, component))
    throw new InputError(`${playbook} has no outcomes or records on "${component}"`);
  return resetQualifications(
    workspace,
    [{ playbook, component, cause: "operator", at: now.toISOString(), reason }],
    now,
  );
}
