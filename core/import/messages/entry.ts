import { asText, type Json, type JsonObject, refuseTooManyValues } from "../../json/exact.ts";
import type { Message, Usage } from "../../runs/run.ts";
import { at, decoded, textOf } from "../values.ts";

/** One message, in whatever shape it came. */
export interface Entry {
  role: Message["role"] | "tool";
  parts: Part[];
  /** The provider's stop reason. */
  stop?: string;
  usage?: Usage;
  model?: string;
  /** One of several items that make up a single reply. */
  partial?: boolean;
  /** The name of the shape that read it, unless it is plain OpenAI Chat. */
  shape?: string;
}

export type Part =
  { kind: "text"; text: string } | CallPart | ResultPart | { kind: "flaw"; cause: string } | typeof STEP;

/** Within one reply, the model has seen the results before this point, and goes on from them. */
export const STEP = { kind: "step" } as const;

export interface CallPart {
  kind: "call";
  tool: string;
  id?: string;
  args?: Json;
  server?: string;
}

export interface ResultPart {
  kind: "result";
  id?: string;
  tool?: string;
  text: string;
  isError: boolean;
}

/** How one provider writes messages. Both readers return undefined for what is not theirs. */
export interface Shape {
  name: string;
  /** Rewrites a message that has no `role` and `content` of its own as one that has. */
  message?(message: JsonObject): JsonObject | undefined;
  /** Reads one block of a message's content. */
  block?(block: JsonObject): Part[] | undefined;
}

export function callPart(
  tool: Json | undefined,
  id: Json | undefined,
  args: Json | undefined,
  server?: Json,
): Part {
  if (typeof tool !== "string" || tool === "") return { kind: "flaw", cause: "a tool call has no name" };
  return { kind: "call", tool, id: textOf(id), args, server: textOf(server) };
}

export function resultPart(
  id: Json | undefined,
  content: Json | undefined,
  isError: unknown,
  tool?: Json,
): ResultPart {
  const text = resultText(content);
  return {
    kind: "result",
    id: textOf(id),
    tool: textOf(tool),
    text,
    isError: !!isError || reportsFailure(text),
  };
}

/** An MCP server reports failure inside its result, and the OpenAI Agents SDK in fixed sentences. */
export function reportsFailure(text: string): boolean {
  if (/^(?:An error occurred while running the tool|Tool '[^']+' timed out after)/.test(text)) return true;
  // A capital is rare, and so much faster to look for.
  if (!text.includes("Error") || !text.includes("isError")) return false;
  return at(decoded(text), "isError") === true || /\bisError=True\)?\s*$/.test(text);
}

/** A list of text blocks reads as its text, so that one result is the same in every format. */
export function resultText(content: Json | undefined): string {
  const texts = Array.isArray(content) && content.length > 0 ? content.map(blockText) : undefined;
  const text = !texts || texts.includes(undefined) ? asText(content ?? "") : texts.join("\n");
  refuseTooManyValues(text);
  return text;
}

function blockText(block: Json): string | undefined {
  const { type, text, json } = (block ?? {}) as JsonObject;
  const alone = Object.keys(block ?? {}).length === 1;
  if (alone && json !== undefined) return asText(json);
  return typeof text === "string" && (alone || (typeof type === "string" && type.endsWith("text")))
    ? text
    : undefined;
}

export function textIn({ parts }: Pick<Entry, "parts">): string {
  let text = "";
  for (const part of parts) if (part.kind === "text") text = text ? `${text}\n${part.text}` : part.text;
  return text;
}
