import { InputError } from "../../core/errors.ts";
import {
  addSshIdentity,
  createAppIdentity,
  type Identity,
  listIdentities,
} from "../../core/keys/identities.ts";
import { loadTrust, trustKey, withStanding } from "../../core/ledger/trust.ts";
import { visibleLine } from "../../core/words.ts";
import { SHARED } from "../../core/workspace/workspace.ts";
import { type GlobalOptions, workspaceOf, workspaceToFill } from "../options.ts";
import { print } from "../output.ts";
import { askPassphrase } from "../prompts.ts";

const NO_KEY =
  'you have no key yet. Run "countersign key create EMAIL" or "countersign key add EMAIL SSH_KEY"';

export async function listKeys(options: GlobalOptions): Promise<void> {
  const trust = await loadTrust(workspaceOf(options));
  const keys = withStanding(trust, listIdentities());
  const line = (key: (typeof keys)[number]): string =>
    `${key.principal}  ${key.kind}  ${key.fingerprint}  ${key.cannotApprove ?? "may approve"}`;
  print(options, { keys }, () =>
    keys.length > 0 ? keys.map((key) => visibleLine(line(key), 400)) : [NO_KEY],
  );
}

export async function createKey(principal: string, options: GlobalOptions): Promise<void> {
  const passphrase = await askPassphrase("Passphrase for the new key");
  if (process.stdin.isTTY && passphrase !== (await askPassphrase("Once more"))) {
    throw new InputError("the two passphrases differ");
  }
  trust(await createAppIdentity(principal, passphrase), options);
}

export async function addKey(principal: string, path: string, options: GlobalOptions): Promise<void> {
  trust(await addSshIdentity(principal, path), options);
}

export function trustOwnKey(name: string | undefined, options: GlobalOptions): void {
  trust(ownIdentity(name), options);
}

function trust(identity: Identity, options: GlobalOptions): void {
  const workspace = workspaceToFill(options);
  trustKey(workspace, identity.principal, identity.publicKey);
  print(options, identity, () => [
    `${visibleLine(identity.principal)} (${identity.fingerprint}) is in ${SHARED.signers} of ${workspace.dir}.`,
    "Checks with --trusted-ref count it once that line is on the trusted branch.",
  ]);
}

/** The key with this name or fingerprint, or the only one there is. */
export function ownIdentity(name: string | undefined): Identity {
  const all = listIdentities();
  const [found, another] = all.filter(
    (key) => name === undefined || [key.principal, key.fingerprint].includes(name),
  );
  if (!found) throw new InputError(all.length === 0 ? NO_KEY : `you have no key for ${name}`);
  if (another)
    throw new InputError('you have several keys. Name one by the fingerprint that "countersign key" lists');
  return found;
}
