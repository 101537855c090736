import { InputError } from "../../errors.ts";
import { sha256 } from "../../json/digest.ts";
import { asText, isObject, type Json, type JsonObject } from "../../json/exact.ts";
import { isEmpty, textOf, usageOf } from "../values.ts";
import { anthropic } from "./anthropic.ts";
import { bedrock } from "./bedrock.ts";
import { type Entry, type Part, type Shape, textIn } from "./entry.ts";
import { gemini } from "./gemini.ts";
import { genAi } from "./genai.ts";
import { langChain } from "./langchain.ts";
import { listedCalls, toolMessage } from "./openai-chat.ts";
import { openAiResponses } from "./openai-responses.ts";
import { blockLooksLikeCall, callLikeKey, textLooksLikeCall } from "./suspects.ts";
import { vercel } from "./vercel.ts";

const SHAPES: Shape[] = [anthropic, bedrock, gemini, genAi, vercel, langChain, openAiResponses];

const ROLES = new Map<Json | undefined, Entry["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const UNSPOKEN = new Set<Json | undefined>(["thinking", "redacted_thinking", "reasoning"]);

export function isMessage(value: Json | undefined): value is JsonObject {
  return isObject(value) && (typeof value.role === "string" || unwrap(value) !== undefined);
}

/** Reads a message in any known shape. Shapes may be mixed, even within one message. */
export function readMessage(value: Json): Entry {
  if (!isObject(value)) throw new InputError("a message is not an object");
  const unwrapped = value.role && !value.additional_kwargs ? undefined : unwrap(value);
  const message = unwrapped?.message ?? value;
  const role = ROLES.get(message.role) ?? ROLES.get(textOf(message.role)?.toLowerCase());
  if (!role) {
    const found = textOf(message.role)?.slice(0, 40);
    throw new InputError(found ? `a message has the unknown role "${found}"` : "a message has no role");
  }
  const entry: Entry = { role, parts: [], shape: unwrapped?.shape };
  const content = message.content ?? message.parts;
  if (role === "tool") readResults(message, content, entry);
  else readContent(content, entry);
  // Steps matter only in a reply that holds results of its own.
  if (entry.shape && !(role === "assistant" && entry.parts.some((part) => part.kind === "result")))
    entry.parts = entry.parts.filter((part) => part.kind !== "step");
  if (role === "assistant") readReply(message, entry);
  else if (role !== "tool" && !isEmpty(message.tool_calls)) flaw(entry, `a ${role} message holds tool calls`);
  return entry;
}

function unwrap(value: JsonObject): { message: JsonObject; shape: string } | undefined {
  for (const shape of SHAPES) {
    const message = shape.message?.(value);
    if (message) return { message, shape: shape.name };
  }
  return undefined;
}

function readContent(content: Json | undefined, entry: Entry): void {
  if (content === undefined || content === null) return;
  entry.parts = Array.isArray(content)
    ? content.flatMap((block) => partsOf(block, entry))
    : partsOf(content, entry);
}

function partsOf(block: Json, entry: Entry): Part[] {
  return isObject(block)
    ? (knownBlock(block, entry) ?? plainBlock(block))
    : [{ kind: "text", text: asText(block) }];
}

function knownBlock(block: JsonObject, entry: Entry): Part[] | undefined {
  for (const shape of SHAPES) {
    const parts = shape.block?.(block);
    if (!parts) continue;
    entry.shape ??= shape.name;
    return parts;
  }
  return undefined;
}

function plainBlock(block: JsonObject): Part[] {
  if (UNSPOKEN.has(block.type)) return [];
  if (blockLooksLikeCall(block)) {
    const name = textOf(block.type) ?? Object.keys(block).join(", ");
    return [
      { kind: "flaw", cause: `content that looks like a call was not understood (${name.slice(0, 60)})` },
    ];
  }
  const text = block.text ?? block.refusal ?? (block.type === "text" ? block.content : undefined);
  if (typeof text === "string") return [{ kind: "text", text }];
  // An image or a file stands as its digest, which still tells two tasks apart.
  const json = asText(block);
  const short = json.length > 1024 ? `[${textOf(block.type) ?? "attachment"} ${sha256(json)}]` : json;
  return [{ kind: "text", text: short }];
}

function readResults(message: JsonObject, content: Json | undefined, entry: Entry): void {
  if (Array.isArray(content) && message.tool_call_id === undefined)
    entry.parts = content.filter(isObject).flatMap((block) => knownBlock(block, entry) ?? []);
  if (entry.parts.length === 0) entry.parts = [toolMessage(message)];
}

function readReply(message: JsonObject, entry: Entry): void {
  entry.parts = withListed(entry.parts, listedCalls(message));
  entry.stop = textOf(
    message.finish_reason ?? message.stop_reason ?? message.stopReason ?? message.finishReason,
  );
  if (message.status === "incomplete") entry.stop ??= "incomplete";
  entry.usage = usageOf(message.usage);
  entry.model = textOf(message.model);
  entry.partial = message.partial === true;
  if (entry.parts.some((part) => part.kind !== "text")) return;
  const key = callLikeKey(message);
  if (key) flaw(entry, `a reply's "${key}" looks like a call but was not understood`);
  else if (textLooksLikeCall(textIn(entry))) flaw(entry, "a reply seems to call a tool in plain text");
}

/** LangChain and some gateways list a call both as a block of content and beside it. */
function withListed(parts: Part[], listed: Part[]): Part[] {
  if (parts.length === 0) return listed;
  if (listed.length === 0) return parts;
  const inContent = parts.filter((part) => part.kind === "call");
  for (const part of listed) {
    const copy = inContent.findIndex(
      (call) => part.kind === "call" && call.id === part.id && call.tool === part.tool,
    );
    if (copy < 0) parts.push(part);
    else parts[parts.indexOf(inContent.splice(copy, 1)[0] as Part)] = part;
  }
  return parts;
}

function flaw(entry: Entry, cause: string): void {
  entry.parts.push({ kind: "flaw", cause });
}
