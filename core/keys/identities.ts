import { generateKeyPairSync } from "node:crypto";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import * as z from "zod";
import { fileError, InputError } from "../errors.ts";
import { digestOf } from "../json/digest.ts";
import { writeAtomically } from "../workspace/atomic.ts";
import { readText } from "../workspace/files.ts";
import { userFolder, WORKSPACE_FOLDER } from "../workspace/workspace.ts";
import { parseYaml } from "../workspace/yaml.ts";
import { lockedKeySchema, lockKey, unlockKey } from "./locked-key.ts";
import { principalSchema } from "./principal.ts";
import { fingerprintOf, type PublicKey } from "./public-key.ts";
import { ed25519Signer, type Signer } from "./signer.ts";
import { resolveKeyPath } from "./ssh-files.ts";
import { sshSigner } from "./ssh-signer.ts";

const MIN_PASSPHRASE_LENGTH = 8;

/** A name and a key that this user signs with. It holds no secret. */
export interface Identity {
  id: string;
  principal: string;
  kind: "app" | "ssh";
  publicKey: PublicKey;
  fingerprint: string;
  /** Where an SSH key is. */
  path?: string;
}

const common = { version: z.literal(1), principal: principalSchema, publicKey: z.string() };
const storedSchema = z.discriminatedUnion("kind", [
  z.strictObject({ ...common, kind: z.literal("app"), privateKey: lockedKeySchema }),
  z.strictObject({ ...common, kind: z.literal("ssh"), path: z.string() }),
]);
type Stored = z.infer<typeof storedSchema>;

export function listIdentities(): Identity[] {
  const names = existsSync(keysFolder()) ? readdirSync(keysFolder()) : [];
  return names
    .flatMap((name) => /^([0-9a-f]{32})\.json$/.exec(name)?.[1] ?? [])
    .map((id) => describe(id, load(id)))
    .sort((a, b) => a.principal.localeCompare(b.principal) || a.id.localeCompare(b.id));
}

/** Makes a new key, locked with the passphrase. Earlier keys stay as they are, even under the same name. */
export async function createAppIdentity(principal: string, passphrase: string): Promise<Identity> {
  if (passphrase.length < MIN_PASSPHRASE_LENGTH) {
    throw new InputError(`The passphrase needs at least ${MIN_PASSPHRASE_LENGTH} characters`);
  }
  const { privateKey } = generateKeyPairSync("ed25519");
  const { publicKey } = ed25519Signer(principal, privateKey);
  return save({
    version: 1,
    kind: "app",
    principal,
    publicKey,
    privateKey: await lockKey(privateKey, passphrase),
  });
}

/** Remembers where an SSH key is. The key itself is not copied. */
export async function addSshIdentity(principal: string, keyPath: string): Promise<Identity> {
  const { publicKey } = await sshSigner(principal, keyPath, "");
  return save({ version: 1, kind: "ssh", principal, publicKey, path: resolveKeyPath(keyPath) });
}

/** Never prompts, since the app may have been started from a terminal that nobody is watching. */
export async function unlock(identity: Identity, passphrase = ""): Promise<Signer> {
  const stored = load(identity.id);
  if (stored.kind === "ssh") {
    const signer = await sshSigner(stored.principal, stored.path, passphrase);
    if (signer.publicKey === stored.publicKey) return signer;
    throw new InputError(`${stored.path}: this is no longer the key ${identity.fingerprint}. Add it again`);
  }
  if (!passphrase) throw new InputError(`The key of ${stored.principal} needs its passphrase`);
  const privateKey = await unlockKey(stored.privateKey, passphrase);
  if (!privateKey) throw new InputError(`Wrong passphrase for the key of ${stored.principal}`);
  return ed25519Signer(stored.principal, privateKey);
}

function keysFolder(): string {
  return join(userFolder(), "keys");
}

export function prepareKeysFolder(): string {
  if (keysFolder().split(sep).includes(WORKSPACE_FOLDER)) {
    throw new InputError(
      `${keysFolder()}: keys cannot be kept in a workspace. Set COUNTERSIGN_HOME elsewhere`,
    );
  }
  try {
    mkdirSync(keysFolder(), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw fileError(keysFolder(), error);
  }
  return keysFolder();
}

function load(id: string): Stored {
  const file = join(keysFolder(), `${id}.json`);
  return parseYaml(readText(file), file, storedSchema);
}

function save(stored: Stored): Identity {
  // Named after the key, so that one key can never replace another.
  const id = digestOf([stored.kind, stored.principal, stored.publicKey]).slice(0, 32);
  writeAtomically(join(prepareKeysFolder(), `${id}.json`), `${JSON.stringify(stored, null, 2)}\n`, 0o600);
  return describe(id, stored);
}

function describe(id: string, stored: Stored): Identity {
  const { principal, kind, publicKey } = stored;
  const identity = { id, principal, kind, publicKey, fingerprint: fingerprintOf(publicKey) };
  return stored.kind === "ssh" ? { ...identity, path: stored.path } : identity;
}
