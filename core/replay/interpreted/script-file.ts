import * as z from "zod";
import { type Case, caseKey } from "../../compare/pairing.ts";
import { InputError } from "../../errors.ts";
import { sha256 } from "../../json/digest.ts";
import { asText, isObject, type Json } from "../../json/exact.ts";
import type { Scope } from "../../runs/scope.ts";
import { readText } from "../../workspace/files.ts";
import { parseJsonLine } from "../../workspace/json-files.ts";
import type { PinnedScript } from "../candidate.ts";

/** A call's arguments are JSON text, so that a script crosses threads with its numbers exact. */
export type Step = { tool: string; args: string } | { say: string };

/** One line of a script file. Several lines of one case are its trials. */
export interface Script {
  case: string;
  /** With none, it is for the case in every scope. */
  scope?: Scope;
  steps: Step[];
}

const label = z
  .custom<Json>(
    (value) => ["string", "number"].includes(typeof value) || JSON.isRawJSON(value),
    "expected text",
  )
  .transform(asText);

const step = z.union(
  [
    z.strictObject({ tool: z.string().min(1), args: z.custom(isObject).optional() }),
    z.strictObject({ say: z.string() }),
  ],
  'a step is {"tool": "…", "args": {…}} or {"say": "…"}',
);

export const scriptLineSchema = z.object({
  case: label,
  scope: z.record(z.string(), label).optional(),
  steps: z.array(step),
});

type Named = { case?: string; scope?: Scope };

/** A script file's lines, by case. */
export class ScriptBook {
  readonly #byCase: Map<string | undefined, Script[]>;

  /** The file must be as it was when it was pinned. */
  constructor({ path, name, digest }: PinnedScript) {
    const text = readText(path, name);
    if (sha256(text) !== digest)
      throw new InputError(`${name}: the script has changed since this replay began. Start it again`);
    const scripts = text
      .split("\n")
      .flatMap((one, index) => (one.trim() === "" ? [] : [parseScript(one, `${name}, line ${index + 1}`)]));
    if (scripts.length === 0) throw new InputError(`${name}: it holds no script`);
    this.#byCase = Map.groupBy(scripts, (script) => script.case);
  }

  linesFor({ case: name, scope = {} }: Named): Script[] {
    return (this.#byCase.get(name) ?? []).filter((script) =>
      Object.entries(script.scope ?? {}).every(([key, value]) => scope[key] === value),
    );
  }

  /**
   * The recorded cases, and those that only the script has, since a misspelt name must not go unseen. A lone case
   * with no name takes that of a lone script.
   */
  withStrays<T>(cases: Case<T>[]): Case<T>[] {
    const [[lone], [name]] = [cases, this.#byCase.keys()];
    if (lone?.pairedBy === "messages" && name !== undefined && cases.length + this.#byCase.size === 2)
      return this.withStrays([{ ...lone, case: name, pairedBy: "only-runs" }]);
    const used = new Set(cases.flatMap((one) => this.linesFor(one)));
    const unused = [...this.#byCase.values()].flat().filter((script) => !used.has(script));
    const names = new Map(unused.map((script) => [caseKey(script), script]));
    const strays = [...names.values()].map(
      ({ case: name, scope }): Case<T> => ({
        case: name,
        scope,
        pairedBy: "case",
        baseline: [],
        candidate: [],
      }),
    );
    return [...cases, ...strays];
  }
}

function parseScript(text: string, where: string): Script {
  const data = parseJsonLine(text, where, scriptLineSchema);
  const steps = data.steps.map((one) =>
    "say" in one ? one : { ...one, args: JSON.stringify(one.args ?? {}) },
  );
  return { ...data, steps };
}
