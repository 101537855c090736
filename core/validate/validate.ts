import { statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { fileError, InputError, isInputError } from "../errors.ts";
import { caseSchema, loadGolden } from "../evaluate/golden.ts";
import { readToolDefinitions } from "../import/tool-definitions.ts";
import { isObject } from "../json/exact.ts";
import { parseAllowedSigners } from "../ledger/allowed-signers.ts";
import { junitCheck } from "../promote/checks.ts";
import { readPack } from "../review/pack.ts";
import { readRuns } from "../runs/read-runs.ts";
import { Store } from "../store/store.ts";
import { readText } from "../workspace/files.ts";
import { firstJsonLine, parseJsonFile, readJsonLines } from "../workspace/json-files.ts";
import { SHARED } from "../workspace/workspace.ts";
import { parseYaml } from "../workspace/yaml.ts";
import { FILE_KINDS, type FileKind } from "./kinds.ts";

export interface Validation {
  file: string;
  kind?: string;
  /** Absent where the file is valid. */
  problem?: string;
}

/** The kinds that no schema describes. */
const READERS: Record<string, (path: string) => unknown> = {
  "golden-folder": (path) => loadGolden({ path }, caseSchema),
  "allowed-signers": (path) => parseAllowedSigners(readText(path), path),
  junit: (path) => junitCheck("", readText(path), path),
  async "evidence-pack"(path) {
    using store = new Store();
    await readPack(store, { path });
  },
  async "tool-definitions"(path) {
    if (!(await readToolDefinitions(path))) throw new InputError(`${path}: not a list of tool definitions`);
  },
  async traces(path) {
    for await (const _run of readRuns({ path }));
  },
};

const KIND_NAMES = [...Object.keys(FILE_KINDS), ...Object.keys(READERS)];

/** Reads a file as the product would. Its kind is told from its content unless it is given. */
export async function validate(file: string, given?: string): Promise<Validation> {
  if (given !== undefined && !KIND_NAMES.includes(given))
    throw new InputError(`there is no kind "${given}". There are ${KIND_NAMES.join(", ")}`);
  let kind = given;
  try {
    kind ??= await kindOf(file);
    const described = FILE_KINDS[kind];
    await (described ? check(file, described) : READERS[kind]?.(file));
    return { file, kind };
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { file, kind, problem: error.message };
  }
}

async function check(path: string, { syntax, schema }: FileKind): Promise<unknown> {
  if (syntax === "yaml") return parseYaml(readText(path), path, schema);
  if (syntax === "json" || /\.json$/i.test(path)) return parseJsonFile(readText(path), path, schema);
  let lines = 0;
  for await (const _line of readJsonLines({ path }, schema)) lines++;
  if (lines === 0) throw new InputError(`${path}: the file is empty`);
}

/** Larger than anything that a person writes. */
const MAX_WRITTEN_BYTES = 1 << 20;

const NAMED_KIND = z.object({
  kind: z.enum(["EvalSet", "Playbook", "AutonomyPolicy"], "expected EvalSet, Playbook or AutonomyPolicy"),
});

async function kindOf(path: string): Promise<string> {
  const [name, stats] = [basename(path), statOf(path)];
  if (stats.isDirectory())
    return statSync(join(path, "set.json"), { throwIfNoEntry: false }) ? "golden-folder" : "traces";
  if (name === SHARED.signers) return "allowed-signers";
  if (/\.xml$/i.test(name)) return "junit";
  if (/\.pack$/i.test(name)) return "evidence-pack";
  const isYaml = /\.ya?ml$/i.test(name);
  if (!isYaml && !(await validate(path, "traces")).problem) return "traces";
  if (!isYaml && !(await validate(path, "tool-definitions")).problem) return "tool-definitions";

  const isWhole = isYaml || (/\.json$/i.test(name) && stats.size <= MAX_WRITTEN_BYTES);
  const fields = isWhole
    ? parseYaml(readText(path), path, z.record(z.string(), z.unknown(), "expected keys and values"))
    : await firstJsonLine({ path });
  if (isWhole && isObject(fields) && "apiVersion" in fields) parseYaml(readText(path), path, NAMED_KIND);
  const found = Object.entries(FILE_KINDS).find(
    ([, { syntax, fits }]) =>
      isObject(fields) && !("messages" in fields) && (isWhole || syntax !== "yaml") && fits(fields),
  );
  if (found) return found[0];
  if (!isYaml) return "traces";
  throw new InputError(`${path}: its keys fit no kind of file that Countersign reads. Name one with --kind`);
}

function statOf(path: string): { size: number; isDirectory(): boolean } {
  try {
    return statSync(path);
  } catch (error) {
    throw fileError(path, error);
  }
}
