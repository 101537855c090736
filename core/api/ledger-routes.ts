import { Hono } from "hono";
import * as z from "zod";
import { addSshIdentity, createAppIdentity, listIdentities } from "../keys/identities.ts";
import { findSshKeys } from "../keys/ssh-files.ts";
import { exportLedger } from "../ledger/export.ts";
import { readLedger } from "../ledger/ledger.ts";
import { loadTrust, trustKey, withStanding } from "../ledger/trust.ts";
import { propose, signComparison } from "../review/sign-off.ts";
import { comparisonIdOf } from "../store/comparisons.ts";
import { input } from "./input.ts";
import type { Session } from "./session.ts";
import { identityOf, signing, withSigner } from "./signing.ts";

const newIdentity = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("app"), principal: z.string(), passphrase: z.string() }),
  z.object({ kind: z.literal("ssh"), principal: z.string(), path: z.string().min(1) }),
]);

const signOff = signing.extend({ kind: z.enum(["approval", "rejection"]) });

/** Keys, signing and the ledger. */
export function ledgerRoutes(session: Session) {
  return new Hono()
    .get("/identities", async (c) => {
      const trust = await loadTrust(session.workspace);
      const identities = withStanding(trust, listIdentities());
      return c.json({ identities, sshKeys: findSshKeys(), signers: trust.signers.length });
    })
    .post("/identities", input("json", newIdentity), async (c) => {
      const wanted = c.req.valid("json");
      return c.json(
        wanted.kind === "app"
          ? await createAppIdentity(wanted.principal, wanted.passphrase)
          : await addSshIdentity(wanted.principal, wanted.path),
      );
    })
    .post("/identities/:id/trust", (c) => {
      const { principal, publicKey } = identityOf(c.req.param("id"));
      return c.json({ added: trustKey(session.workspace, principal, publicKey) });
    })
    .get("/comparisons/:id/proposal", async (c) =>
      c.json(await propose(session.workspace, session.store, session.comparison(c.req.param("id")))),
    )
    .post("/comparisons/:id/sign", input("json", signOff), async (c) => {
      const { workspace, store } = session;
      const comparison = session.comparison(c.req.param("id"));
      return c.json(
        await signComparison(workspace, store, comparison, await withSigner(c.req.valid("json"))),
      );
    })
    .get("/ledger", async (c) => {
      const { workspace, store } = session;
      const { entries, ...ledger } = await readLedger(workspace, await loadTrust(workspace));
      const linked = entries.map((entry) => ({
        ...entry,
        comparison: entry.record && comparisonIdOf(store, entry.record.evidence),
      }));
      return c.json({ ...ledger, entries: linked });
    })
    .post("/ledger/export", input("json", z.object({ path: z.string().min(1) })), async (c) =>
      c.json(await exportLedger(session.workspace, c.req.valid("json").path)),
    );
}
