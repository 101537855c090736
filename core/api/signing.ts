import * as z from "zod";
import { InputError } from "../errors.ts";
import { type Identity, listIdentities, unlock } from "../keys/identities.ts";
import type { Signer } from "../keys/signer.ts";
import { digest as digestSchema } from "../ledger/statement.ts";

/** What the signing dialog sends. `shown` is the digest of what was on screen. */
export const signing = z.object({
  reason: z.string().max(2000),
  shown: digestSchema,
  identity: z.string(),
  passphrase: z.string().optional(),
});

export function identityOf(id: string): Identity {
  const identity = listIdentities().find((one) => one.id === id);
  if (!identity) throw new InputError("that key is no longer on this machine");
  return identity;
}

export async function withSigner<Given extends z.infer<typeof signing>>({
  identity,
  passphrase,
  ...rest
}: Given): Promise<Omit<Given, "identity" | "passphrase"> & { signer: Signer; now: Date }> {
  return { ...rest, signer: await unlock(identityOf(identity), passphrase), now: new Date() };
}
