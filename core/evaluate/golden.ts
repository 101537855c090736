import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { fileError, InputError, messageOf } from "../errors.ts";
import type { Source } from "../import/source.ts";
import { type Digest, digestOf } from "../json/digest.ts";
import { writeAtomically } from "../workspace/atomic.ts";
import { filesIn, readText } from "../workspace/files.ts";
import { idSchema, jsonSchema, parseJsonFile, withoutNearMisses } from "../workspace/json-files.ts";
import { SHARED, type Workspace } from "../workspace/workspace.ts";
import { parseAssertion } from "./assertion-syntax.ts";

export const setSchema = z.looseObject({
  name: z.string("expected the set's name").min(1),
  version: z.int().default(1),
  bundle: z.string().optional(),
  workflow: z.string().optional(),
  description: z.string().optional(),
});

/** Other keys are a case's own notes. One that starts like these is a check that would silently not run. */
const MISSPELT = /^(exp[ec]|ex[ce]{2}pt|as+[er]{2}t|rub|held|hold_?out)/i;

function caseSchemaWith(assertion: z.ZodString) {
  const shape = {
    id: idSchema,
    input: jsonSchema,
    expect: z.record(z.string(), jsonSchema).optional().describe("From a dotted path to its value."),
    assert: z.array(assertion).optional(),
    assertions: z.array(assertion).optional(),
    rubric: z.object({ step: z.string().min(1), criteria: z.array(z.string().min(1)).min(1) }).nullish(),
    held_out: z.boolean().optional().describe("Scored, and hidden from routine reports."),
    tools: z.array(z.string()).optional().describe("The tools that a good run uses. Only drift reads this."),
  };
  return withoutNearMisses(shape, MISSPELT);
}

/** In scoring, bad syntax fails only its own case. */
const scoredCaseSchema = caseSchemaWith(z.string());

export const caseSchema = caseSchemaWith(
  z.string().superRefine((source, context) => {
    try {
      parseAssertion(source);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  }),
);

export type GoldenCase = z.infer<typeof caseSchema>;

export interface GoldenSet {
  name: string;
  version: number;
  cases: GoldenCase[];
  /** Of the parsed cases. */
  digest: Digest;
}

export function loadGolden({ path, name = path }: Source, schema = scoredCaseSchema): GoldenSet {
  const setFile = join(name, "set.json");
  const set = parseJsonFile(readText(join(path, "set.json"), setFile), setFile, setSchema);
  const files = new Map<string, string>();
  const cases = caseFiles(path).map((file) => {
    const shown = join(name, "cases", basename(file));
    const one = parseJsonFile(readText(file, shown), shown, schema);
    if (files.has(one.id))
      throw new InputError(`${shown}: the id "${one.id}" is also in ${files.get(one.id)}`);
    files.set(one.id, shown);
    return one;
  });
  if (cases.length === 0)
    throw new InputError(`${join(name, "cases")}: a golden set needs at least one case`);
  return { name: set.name, version: set.version, cases, digest: digestOf(cases) };
}

function caseFiles(folder: string): string[] {
  return filesIn(join(folder, "cases"), /\.json$/i);
}

/** The sets that a workspace shares, each in a folder of its own. */
export function workspaceSets({ dir }: Workspace): { name: string; path: string; cases: number }[] {
  return filesIn(join(dir, SHARED.golden), /./)
    .filter((path) => existsSync(join(path, "set.json")))
    .map((path) => ({ name: basename(path), path, cases: caseFiles(path).length }));
}

const FILE_NAME = /^\w[\w.-]{0,99}$/;

export function setFolder({ dir }: Workspace, name: string): string {
  if (!FILE_NAME.test(name)) throw new InputError("A set's name is letters, digits, dots and dashes");
  return join(dir, SHARED.golden, name);
}

/** Adds a case from its text, starting the set if there is none. It replaces nothing. */
export function addCase(folder: string, text: string): string {
  const { id } = parseJsonFile(text, "the case", caseSchema);
  if (!FILE_NAME.test(id))
    throw new InputError("The case's id names its file: use letters, digits, dots and dashes");
  const [file, setFile] = [join(folder, "cases", `${id}.json`), join(folder, "set.json")];
  const others = caseFiles(folder).length > 0 ? loadGolden({ path: folder }).cases : [];
  if (existsSync(file) || others.some((other) => other.id === id))
    throw new InputError(`${folder}: this set already has a case "${id}"`);
  try {
    mkdirSync(join(folder, "cases"), { recursive: true });
  } catch (error) {
    throw fileError(folder, error);
  }
  if (!existsSync(setFile))
    writeAtomically(setFile, `${JSON.stringify({ name: basename(folder), version: 1 }, null, 2)}\n`);
  writeAtomically(file, `${text.trimEnd()}\n`);
  return file;
}
