import { Jobs } from "../jobs/jobs.ts";
import { workspacePacks } from "../policy/files.ts";
import { type Comparison, loadComparison } from "../store/comparisons.ts";
import { Store } from "../store/store.ts";
import { rememberWorkspace } from "../workspace/recent.ts";
import { Scratch } from "../workspace/scratch.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Ticker } from "./ticker.ts";

/** What one running app has open. */
export class Session {
  readonly jobs = new Jobs();
  readonly ticker = new Ticker(this.jobs, () => this.workspace);
  #open: { workspace: Workspace; store: Store; scratch: Scratch };

  /** `home` is the workspace that the app started in, to go back to from the demo. */
  readonly home: Workspace;

  constructor(workspace: Workspace) {
    this.home = workspace;
    this.#open = open(workspace);
  }

  get workspace(): Workspace {
    return this.#open.workspace;
  }

  get store(): Store {
    return this.#open.store;
  }

  get scratch(): Scratch {
    return this.#open.scratch;
  }

  comparison(id: string): Comparison {
    return loadComparison(this.store, id);
  }

  /** A request with the workspace's policy packs, which a page never chooses. */
  withPacks<T>(request: T): T & { packs: string[] } {
    return { ...request, packs: workspacePacks(this.workspace) };
  }

  /** If the other workspace cannot be opened, this one stays open. */
  switchTo(workspace: Workspace): void {
    if (workspace.dir === this.workspace.dir) return;
    const next = open(workspace);
    this.#release();
    this.#open = next;
  }

  async close(): Promise<void> {
    this.ticker[Symbol.dispose]();
    await this.jobs.close();
    this.#release();
  }

  #release(): void {
    this.store[Symbol.dispose]();
    this.scratch.clear();
  }
}

function open(workspace: Workspace): { workspace: Workspace; store: Store; scratch: Scratch } {
  const store = new Store(workspace);
  rememberWorkspace(workspace);
  return { workspace, store, scratch: new Scratch(workspace) };
}
