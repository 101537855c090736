import type { OutsideCheck } from "../../gate/check.ts";
import type { Digest } from "../../json/digest.ts";
import type { Store } from "../../store/store.ts";
import { storedJson } from "../../store/stored-json.ts";
import type { Evidence, Period, Tally } from "../evidence.ts";

export function loadEvidence(store: Store, subject: Digest, incomplete: ReadonlySet<string>): Evidence {
  const column = (sql: string, key: string): string[] =>
    store.all<{ value: string }>(sql, key).map(({ value }) => value);
  const parsed = <T>(sql: string): T[] => column(sql, subject).map((text) => storedJson(text));
  return {
    batches: parsed("SELECT batch AS value FROM candidate_evidence WHERE candidate = ? ORDER BY rowid"),
    settled: (comparison) =>
      new Set(
        column(
          "SELECT item AS value FROM decisions WHERE comparison = ? AND ruling <> 'regression'",
          comparison,
        ),
      ),
    incomplete,
    checks: parsed("SELECT result AS value FROM candidate_checks WHERE candidate = ? ORDER BY rowid"),
    tally: (period) => tally(store, subject, period),
    severe: column(
      "SELECT digest AS value FROM outcomes INDEXED BY severe_outcomes WHERE candidate = ? AND severe",
      subject,
    ),
  };
}

function tally(store: Store, subject: Digest, { rung, ...period }: Period): Tally {
  const row = store.get<{ outcomes: number; failures: number; last: number | null }>(
    `SELECT count(*) AS outcomes, count(*) FILTER (WHERE NOT ok) AS failures, max(at) AS last FROM outcomes
     WHERE candidate = @subject AND arm = @arm AND at > @after AND at <= @until AND rung = coalesce(@rung, rung)`,
    { ...period, subject, rung: rung ?? null },
  );
  return { outcomes: row?.outcomes ?? 0, failures: row?.failures ?? 0, last: row?.last ?? undefined };
}

export function saveCheck(store: Store, subject: Digest, check: OutsideCheck): void {
  store.run("INSERT OR IGNORE INTO candidate_checks VALUES (?, ?)", subject, JSON.stringify(check));
}
