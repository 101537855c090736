import { join } from "node:path";
import Database from "better-sqlite3";
import { fileError, InputError } from "../errors.ts";
import { Crew } from "../threads/crew.ts";
import { PRIVATE, prepareWorkspace, type Workspace } from "../workspace/workspace.ts";
import type { Briefs } from "./briefs.ts";
import { MIGRATIONS } from "./migrations.ts";

/** A workspace's runs, results and decisions. The app and any number of commands may have it open at once. */
export class Store implements Disposable {
  readonly db: Database.Database;
  readonly workspace: Workspace | undefined;
  /** Packs and unpacks its runs. It has workers only once a job is large. */
  readonly crew: Crew;
  /** Set where it is known before an import what its runs will be compared under. */
  briefs: Briefs | undefined;
  readonly #transaction: Database.Transaction<(work: () => unknown) => unknown>;
  readonly #statements = new Map<string, Database.Statement>();

  /** With no workspace, a scratch store that SQLite removes by itself. */
  constructor(workspace?: Workspace, crew = new Crew("store-worker")) {
    const path = workspace ? join(prepareWorkspace(workspace).dir, PRIVATE, "store.db") : "";
    this.workspace = workspace;
    this.crew = crew;
    this.db = new Database(path, { timeout: 30_000 });
    try {
      this.#transaction = this.db.transaction((work) => work());
      this.#migrate(path);
    } catch (error) {
      this.db.close();
      if (!(error instanceof Database.SqliteError)) throw error;
      throw fileError(path, error);
    }
  }

  #migrate(path: string): void {
    const version = (): number => this.db.pragma("user_version", { simple: true }) as number;
    if (version() > MIGRATIONS.length) {
      throw new InputError(
        `${path}: made by a newer Countersign. Upgrade to open it; it has not been changed`,
      );
    }
    // A compressed run is a few kilobytes, and would leave a third of each smaller page empty.
    if (version() === 0) this.db.pragma("page_size = 16384");
    this.db.pragma("journal_mode = WAL");
    this.db.pragma("synchronous = FULL");
    this.db.pragma("secure_delete = ON");
    if (version() === MIGRATIONS.length) return;
    this.write(() => {
      // Read again under the lock: another process may have got here first.
      for (const migration of MIGRATIONS.slice(version())) this.db.exec(migration);
      this.db.pragma(`user_version = ${MIGRATIONS.length}`);
    });
  }

  #prepare(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  run(sql: string, ...parameters: unknown[]): Database.RunResult {
    return this.#prepare(sql).run(...parameters);
  }

  /** Returns the new row's id. */
  insert(sql: string, ...parameters: unknown[]): number {
    return Number(this.run(sql, ...parameters).lastInsertRowid);
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#prepare(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  /** Reads from one moment, and takes its lock once. No writer waits for it. */
  read<T>(work: () => T): T {
    return this.#transaction(work) as T;
  }

  /** The same for the rest of a scope, which may wait. Only for a store that nothing else uses meanwhile. */
  snapshot(): Disposable {
    this.db.exec("BEGIN");
    return { [Symbol.dispose]: () => void (this.db.inTransaction && this.db.exec("COMMIT")) };
  }

  /** One transaction. Keep it short: every other writer waits for it. */
  write<T>(work: () => T): T {
    return this.#transaction.immediate(work) as T;
  }

  /** A transaction that nobody sees yet. It does not wait for the disk: the one that publishes it will. */
  draft(work: () => void): void {
    this.db.exec("PRAGMA synchronous = NORMAL");
    try {
      this.write(work);
    } finally {
      this.db.exec("PRAGMA synchronous = FULL");
    }
  }

  [Symbol.dispose](): void {
    this.crew[Symbol.dispose]();
    this.db.close();
  }
}
