import { basename, dirname, resolve } from "node:path";
import { InputError } from "../errors.ts";
import { type ToolDefinition, toolDefinitions } from "../import/tool-definitions.ts";
import { type Digest, digestOf, sha256 } from "../json/digest.ts";
import { readText } from "../workspace/files.ts";
import { parseYaml } from "../workspace/yaml.ts";
import { type CandidateSpec, candidateSchema } from "./candidate-format.ts";
import type { Budget } from "./meter.ts";
import { type FrozenProgram, freezeProgram } from "./process/freeze.ts";

/** A candidate with everything that it refers to pinned. It is plain JSON, so it can be kept and run later. */
export interface Candidate {
  name: string;
  spec: CandidateSpec;
  /** Of what decides its behaviour: never of its name, its layout or where its files are. */
  digest: Digest;
  /** A model's own system prompt. */
  system?: string;
  tools?: ToolDefinition[];
  script?: PinnedScript;
  program?: FrozenProgram;
}

export interface PinnedScript {
  path: string;
  name: string;
  digest: Digest;
}

/** Reads a candidate file, or a script. It runs nothing that the file names. */
export async function loadCandidate(path: string, name: string = path): Promise<Candidate> {
  if (name.endsWith(".jsonl")) return scriptCandidate(path, name);
  return pinCandidate(parseYaml(readText(path, name), name, candidateSchema), resolve(path), name);
}

/** A script needs no candidate file. */
export function scriptCandidate(path: string, name: string = path): Candidate {
  const script = pinScript(path, name);
  return withDigest({ name: basename(name), spec: { kind: "script", script: path }, script });
}

/** The paths in `spec` are relative to `file`. */
export async function pinCandidate(spec: CandidateSpec, file: string, name: string): Promise<Candidate> {
  const beside = (path: string): string => resolve(dirname(file), path);
  const pinned: Omit<Candidate, "digest"> = {
    name: spec.name ?? (spec.kind === "model" ? spec.endpoint.model : basename(name)),
    spec,
  };
  if (spec.kind === "script") pinned.script = pinScript(beside(spec.script), beside(spec.script));
  if (spec.kind === "model")
    pinned.system = spec.systemFile ? readText(beside(spec.systemFile)) : spec.system;
  if ("toolsFile" in spec && spec.toolsFile) pinned.tools = readTools(beside(spec.toolsFile));
  if ("command" in spec) pinned.program = await freezeProgram(spec, file, name);
  return withDigest(pinned);
}

function pinScript(path: string, name: string): PinnedScript {
  return { path: resolve(path), name, digest: sha256(readText(path, name)) };
}

function readTools(path: string): ToolDefinition[] {
  const tools = toolDefinitions(readText(path));
  if (tools.length === 0) throw new InputError(`${path}: not an OpenAI, Anthropic or MCP list of tools`);
  return JSON.parse(JSON.stringify(tools));
}

// Signatures cover this digest. Changing its form needs a new version.
function withDigest(candidate: Omit<Candidate, "digest">): Candidate {
  const { spec, system, tools, script, program } = candidate;
  const { provider, url, model, maxTokens, temperature } = ("endpoint" in spec && spec.endpoint) || {};
  const digest = digestOf({
    form: "candidate-file/1",
    ...spec,
    name: undefined,
    systemFile: undefined,
    toolsFile: undefined,
    endpoint: { provider, url, model, maxTokens, temperature },
    system,
    tools,
    script: script?.digest,
    commit: program?.commit,
    folder: program?.folder,
    files: program?.files,
  });
  return { ...candidate, digest };
}

/** Without a price nothing would ever count against a budget in dollars. */
export function requirePrices(asked: Candidate[], { usd }: Budget = {}): void {
  const unpriced = asked.find(({ spec }) => "endpoint" in spec && spec.endpoint && !spec.endpoint.price);
  if (usd !== undefined && unpriced)
    throw new InputError(`${unpriced.name}: a budget in dollars needs a price in its endpoint`);
}
