import { appendFileSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { fileError, InputError } from "../errors.ts";
import type { Digest } from "../json/digest.ts";
import { AUTOMATION, checkPrincipal } from "../keys/principal.ts";
import { type PublicKey, parsePublicKey } from "../keys/public-key.ts";
import { NAMESPACE } from "../keys/sshsig.ts";
import { readText } from "../workspace/files.ts";
import { prepareWorkspace, SHARED, type Workspace } from "../workspace/workspace.ts";
import { type AllowedSigner, isCurrent, lists, matches, parseAllowedSigners } from "./allowed-signers.ts";
import { type Anchor, openAnchor } from "./anchor.ts";
import { digestPolicy, type Policy, parsePolicy } from "./policy.ts";

/** Who is trusted at one moment, and for what. */
export interface Trust {
  signers: AllowedSigner[];
  policy: Policy;
  policyDigest: Digest;
  now: Date;
  /** Whether all this comes from a trusted Git ref, and not from files that anyone here can edit. */
  anchored: boolean;
  anchor?: Anchor;
  /** A file's text, from the ref when anchored and otherwise from disk. Undefined if it is not there. */
  readTrusted(path: string): Promise<string | undefined>;
}

export async function loadTrust(workspace: Workspace, trustedRef?: string, now = new Date()): Promise<Trust> {
  // An empty ref, as from an unset variable in CI, is an error and not a way to go unanchored.
  const anchor = trustedRef === undefined ? undefined : await openAnchor(workspace, trustedRef);
  const readTrusted = anchor?.read ?? (async (path: string) => readIfPresent(path));
  const label = (path: string): string => (anchor ? `${path} in ${anchor.ref}` : path);

  const signersFile = join(workspace.dir, SHARED.signers);
  const policyFile = join(workspace.dir, SHARED.policy);
  const signers = parseAllowedSigners((await readTrusted(signersFile)) ?? "", label(signersFile));
  const policy = parsePolicy(await readTrusted(policyFile), label(policyFile));
  return {
    signers,
    policy,
    policyDigest: digestPolicy(policy),
    now,
    anchored: !!anchor,
    anchor,
    readTrusted,
  };
}

/** Only a file that is truly absent counts as absent: a policy that cannot be read is not the default one. */
function readIfPresent(path: string): string | undefined {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  } catch (error) {
    throw fileError(path, error);
  }
  return readText(path);
}

/** Why this key is not known to be this signer's, as a clause. Undefined if it is. */
export function whyUnknown(trust: Trust, principal: string, publicKey: PublicKey): string | undefined {
  const lines = trust.signers.filter((signer) => lists(signer, principal, publicKey));
  if (lines.some((signer) => isCurrent(signer, trust.now))) return undefined;
  const file = trust.anchor ? `${SHARED.signers} in ${trust.anchor.ref}` : SHARED.signers;
  return lines.length > 0
    ? `this key of ${principal} is outside the dates that ${file} gives it`
    : `${file} does not list this key for ${principal}`;
}

/** Why this signer's approvals do not count, as a clause. Undefined if they do. */
export function whyNotApprover(trust: Trust, principal: string, publicKey: PublicKey): string | undefined {
  const unknown = whyUnknown(trust, principal, publicKey);
  if (unknown) return unknown;
  if (principal === AUTOMATION || isAutomation(trust, publicKey))
    return "this key belongs to automation, which never counts as a person";
  const approvers = trust.policy.roles?.approver;
  if (approvers && !approvers.includes(principal))
    return `${SHARED.policy} does not make ${principal} an approver`;
  return undefined;
}

export function mayApprove(trust: Trust, principal: string, publicKey: PublicKey): boolean {
  return whyNotApprover(trust, principal, publicKey) === undefined;
}

/** Errs toward yes: any line that ties the key to an automation name counts, whatever its case or options. */
function isAutomation({ signers, policy }: Trust, publicKey: PublicKey): boolean {
  const lowerCase = (names: string[]): string[] => names.map((name) => name.toLowerCase());
  const automation = lowerCase(policy.roles?.automation ?? []);
  return signers.some(
    (signer) =>
      signer.publicKey === publicKey &&
      (signer.principals.includes(AUTOMATION) ||
        automation.some((name) => matches(name, lowerCase(signer.principals)))),
  );
}

/** Adds a key to allowed_signers, and says whether it was new. A key that has expired there stays expired. */
export function trustKey(workspace: Workspace, principal: string, publicKey: string): boolean {
  checkPrincipal(principal);
  const key = parsePublicKey(publicKey);
  if (!key) throw new InputError('This is not an SSH public key. One starts like "ssh-ed25519 AAAA"');
  const file = join(prepareWorkspace(workspace).dir, SHARED.signers);
  const text = readIfPresent(file) ?? "";
  if (parseAllowedSigners(text, file).some((signer) => lists(signer, principal, key))) return false;
  try {
    appendFileSync(file, `${/[^\n]$/.test(text) ? "\n" : ""}${principal} namespaces="${NAMESPACE}" ${key}\n`);
  } catch (error) {
    throw fileError(file, error);
  }
  return true;
}

/** Each key, with why its approvals would not count. */
export function withStanding<Key extends { principal: string; publicKey: PublicKey }>(
  trust: Trust,
  keys: Key[],
): (Key & { cannotApprove?: string })[] {
  return keys.map((key) => ({ ...key, cannotApprove: whyNotApprover(trust, key.principal, key.publicKey) }));
}
