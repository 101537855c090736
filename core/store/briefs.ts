import type { Digest } from "../json/digest.ts";

const MAX_LENGTH = 32 << 20;

/** Briefs that were made as their runs were imported, which spares a comparison reading those runs back. */
export class Briefs {
  /** The only one that they hold for. */
  readonly rulebook: string;
  readonly #byRun = new Map<Digest, string>();
  #length = 0;

  constructor(rulebook: string) {
    this.rulebook = rulebook;
  }

  get isFull(): boolean {
    return this.#length > MAX_LENGTH;
  }

  keep(run: Digest, brief: string): void {
    this.#byRun.set(run, brief);
    this.#length += brief.length;
  }

  of(run: Digest): string | undefined {
    return this.#byRun.get(run);
  }
}
