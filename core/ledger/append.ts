import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../errors.ts";
import { type Digest, sha256 } from "../json/digest.ts";
import type { Signer } from "../keys/signer.ts";
import { verifySignature } from "../keys/verify.ts";
import { emit } from "../telemetry/telemetry.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type EventOf, encodeEvent, type FamilyName } from "./event.ts";
import { writeRecord } from "./record-files.ts";

export type EventDraft<Name extends FamilyName> = Omit<EventOf<Name>, "reviewer" | "time" | "engine">;

/** Signs an event and adds it to the ledger. Whether it counts is decided each time that the ledger is read. */
export function appendEvent<Name extends FamilyName>(
  workspace: Workspace,
  draft: EventDraft<Name>,
  signer: Signer,
  now: Date,
): Promise<Digest> {
  return append(workspace, encodeEvent<Name>({ ...draft, ...signingBy(signer, now) }), signer);
}

export function signingBy(signer: Signer, now: Date): { reviewer: string; time: string; engine: string } {
  return { reviewer: signer.principal, time: now.toISOString(), engine: manifest.version };
}

/** Stands around the writing of a record that is signed already, and may still refuse it by throwing. */
export type Commit = (write: () => Digest) => Digest;

export async function append(
  workspace: Workspace,
  bytes: Buffer,
  signer: Signer,
  commit: Commit = (write) => write(),
): Promise<Digest> {
  const signature = await signer.sign(bytes);
  if ((await verifySignature(bytes, signature)) !== signer.publicKey) {
    throw new InputError(
      `The signature does not match the public key of ${signer.principal}, so nothing was recorded`,
    );
  }
  return commit(() => {
    try {
      return writeRecord(workspace, bytes, signature);
    } catch (error) {
      void emit("ledger.write_failure", { record: sha256(bytes) });
      throw error;
    }
  });
}
