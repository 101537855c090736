import { InputError } from "../../errors.ts";
import type { Digest } from "../../json/digest.ts";
import type { Candidate } from "../../replay/candidate.ts";
import { type Disclosure, disclosureOf, needsConsent } from "../../replay/disclosure.ts";
import type { Store } from "../../store/store.ts";
import { storedJson } from "../../store/stored-json.ts";

/** A candidate as this machine can run it. */
export interface Definition {
  candidate: Candidate;
  /** What running it would send or start, while the user has yet to agree. */
  unconfirmed?: Disclosure;
}

export function saveDefinition(store: Store, subject: Digest, candidate: Candidate): void {
  store.run(
    "INSERT INTO candidate_definitions VALUES (?, ?, NULL) ON CONFLICT DO UPDATE SET definition = excluded.definition",
    ...[subject, JSON.stringify(candidate)],
  );
}

export function loadDefinition(store: Store, subject: Digest): Definition | undefined {
  const sql = "SELECT definition, consent FROM candidate_definitions WHERE candidate = ?";
  const row = store.get<{ definition: string; consent: Digest | null }>(sql, subject);
  if (!row) return undefined;
  const candidate: Candidate = storedJson(row.definition);
  const disclosure = disclosureOf([candidate], { askModel: true });
  const isConfirmed = !needsConsent(disclosure) || disclosure.digest === row.consent;
  return { candidate, unconfirmed: isConfirmed ? undefined : disclosure };
}

/** `shown` is the digest of the disclosure that the user saw. */
export function allowShadow(store: Store, subject: Digest, shown: Digest): void {
  const { digest = shown } = loadDefinition(store, subject)?.unconfirmed ?? {};
  if (digest !== shown) throw new InputError("What it would run or send has changed. Look again");
  store.run("UPDATE candidate_definitions SET consent = ? WHERE candidate = ?", shown, subject);
}
