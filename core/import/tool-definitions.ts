import { readFile, stat } from "node:fs/promises";
import { isObject, type Json, type JsonObject, tryParseJson } from "../json/exact.ts";

/** A tool as its server or its agent describes it. */
export interface ToolDefinition {
  name: string;
  description?: string;
  /** The JSON Schema of its arguments. */
  parameters?: JsonObject;
  /** Only MCP tools have these. They are the server's own claims, with the protocol's defaults filled in. */
  hints?: ToolHints;
  /** Whether the server said anything of its effect, so that `hints` are more than the defaults. */
  isAnnotated?: true;
}

export interface ToolHints {
  readOnly: boolean;
  destructive: boolean;
  idempotent: boolean;
  openWorld: boolean;
}

/** Where providers keep their lists and wrap their definitions. */
const WRAPPERS = [
  "result",
  "tools",
  "functions",
  "toolConfig",
  "toolSpec",
  "function",
  "functionDeclarations",
  "function_declarations",
];

const SCHEMAS = [
  "inputSchema",
  "input_schema",
  "parameters",
  "parametersJsonSchema",
  "parameters_json_schema",
];

/** The definitions in an MCP, OpenAI, Anthropic, Gemini or Bedrock list. Anything else in it is left out. */
export function toolDefinitions(json: Json | undefined): ToolDefinition[] {
  if (typeof json === "string") return toolDefinitions(tryParseJson(json));
  if (Array.isArray(json)) return json.flatMap(toolDefinitions);
  if (!isObject(json)) return [];
  const wrapped = WRAPPERS.flatMap((key) => toolDefinitions(json[key]));
  if (wrapped.length > 0 || typeof json.name !== "string") return wrapped;
  const schema = SCHEMAS.map((key) => json[key]).find(isObject);
  const isMcp = isObject(json.annotations) || (isObject(json.inputSchema) && !schema?.json && !json.type);
  return [
    {
      name: json.name,
      description: typeof json.description === "string" ? json.description : undefined,
      parameters: isObject(schema?.json) ? schema.json : schema,
      isAnnotated:
        (isObject(json.annotations) && Object.keys(json.annotations).some((key) => key.endsWith("Hint"))) ||
        undefined,
      hints: isMcp ? hintsOf(isObject(json.annotations) ? json.annotations : {}) : undefined,
    },
  ];
}

function hintsOf(annotations: JsonObject): ToolHints {
  const readOnly = annotations.readOnlyHint === true;
  return {
    readOnly,
    destructive: !readOnly && annotations.destructiveHint !== false,
    idempotent: readOnly || annotations.idempotentHint === true,
    openWorld: annotations.openWorldHint !== false,
  };
}

const ENVELOPE = new Set([...WRAPPERS, "jsonrpc", "id", "type", "nextCursor", "_meta", "toolChoice"]);

/** Whether a value holds definitions and nothing else, unlike a request that also holds a conversation. */
function isToolList(json: Json | undefined): boolean {
  if (Array.isArray(json)) return json.length > 0 && json.every(isToolList);
  if (!isObject(json) || json.messages) return false;
  const isDefinition = typeof json.name === "string" && SCHEMAS.some((key) => isObject(json[key]));
  if (isDefinition) return json.arguments === undefined && json.input === undefined;
  return Object.keys(json).every((key) => ENVELOPE.has(key)) && toolDefinitions(json).length > 0;
}

/** No list of tools is this long, so a larger file is not even opened. */
const MAX_LIST_BYTES = 4 * 1024 * 1024;

/** Undefined where the file is anything but a list of tool definitions. */
export async function readToolDefinitions(path: string): Promise<ToolDefinition[] | undefined> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile() || file.size > MAX_LIST_BYTES) return undefined;
  const bytes = await readFile(path).catch(() => undefined);
  const json = tryParseJson(new TextDecoder().decode(bytes));
  return isToolList(json) ? toolDefinitions(json) : undefined;
}
