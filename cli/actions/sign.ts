import { InputError } from "../../core/errors.ts";
import { unlock } from "../../core/keys/identities.ts";
import type { Signer } from "../../core/keys/signer.ts";
import { sshSigner } from "../../core/keys/ssh-signer.ts";
import type { SignOff } from "../../core/ledger/record.ts";
import { propose, requireNoBlockers, signComparison } from "../../core/review/sign-off.ts";
import { loadComparison } from "../../core/store/comparisons.ts";
import { Store } from "../../core/store/store.ts";
import { type GlobalOptions, workspaceOf } from "../options.ts";
import { print, warn } from "../output.ts";
import { askPassphrase, confirm } from "../prompts.ts";
import { entryLines, proposalLines } from "../text/ledger.ts";
import { ownIdentity } from "./keys.ts";

export interface SignOptions extends GlobalOptions {
  reason: string;
  signer?: string;
  key?: string;
  yes?: boolean;
}

export const approve = (id: string, options: SignOptions): Promise<void> => sign("approval", id, options);
export const reject = (id: string, options: SignOptions): Promise<void> => sign("rejection", id, options);

async function sign(kind: SignOff["kind"], id: string, options: SignOptions): Promise<void> {
  const workspace = workspaceOf(options);
  using store = new Store(workspace);
  const comparison = loadComparison(store, id);
  const proposal = await propose(workspace, store, comparison);
  if (kind === "approval") requireNoBlockers(proposal.blockers);
  if (kind === "approval" && proposal.outdated) warn(proposal.outdated);
  if (process.stdin.isTTY && !options.yes) {
    console.error(proposalLines(proposal).join("\n"));
    await confirm(`Sign this ${kind}?`);
  }
  const signing = { kind, reason: options.reason, shown: proposal.digest, signer: await signerOf(options) };
  const entry = await signComparison(workspace, store, comparison, { ...signing, now: new Date() });
  print(options, entry, () => [
    ...entryLines(entry),
    `Commit the new record in ${workspace.dir} to share it.`,
  ]);
}

/** For an SSH key, ssh-keygen asks for any passphrase or touch itself. */
export async function signerOf({ signer, key }: SignOptions): Promise<Signer> {
  if (key !== undefined) {
    if (signer === undefined)
      throw new InputError("--key needs --signer, the name that allowed_signers has for it");
    return sshSigner(signer, key);
  }
  const identity = ownIdentity(signer);
  if (identity.path !== undefined) return sshSigner(identity.principal, identity.path);
  return unlock(identity, await askPassphrase(`Passphrase for ${identity.principal}`));
}
