import type { Json, JsonObject } from "../../json/exact.ts";
import { callPart, type Part, resultPart, type Shape, STEP } from "./entry.ts";

const CALL = /^(?!tool_call$|server_tool_call$)(\w+)_call$/;
/** The Agents SDK for JavaScript says `function_call_result`. */
const OUTPUT = /^\w+(?:_call_output|_call_result)$|^tool_search_output$/;
const SILENT = new Set(["reasoning", "mcp_list_tools", "compaction", "ghost_snapshot"]);
/** Tools that the provider runs. Their one item is both the call and its outcome. */
const HOSTED = new Set([
  "web_search",
  "file_search",
  "code_interpreter",
  "image_generation",
  "mcp",
  "hosted_tool",
]);

export const openAiResponses: Shape = {
  name: "OpenAI Responses",
  message(item) {
    const { type } = item;
    if (typeof type !== "string") return undefined;
    if (OUTPUT.test(type)) return { role: "tool", content: [item] };
    if (SILENT.has(type)) return { role: "assistant", content: [], partial: true };
    const isItem =
      (CALL.test(type) && callId(item) !== undefined) ||
      type === "function_call" ||
      type === "item_reference" ||
      type.startsWith("mcp_approval_");
    return isItem ? { role: "assistant", content: [item], partial: true } : undefined;
  },
  block(item) {
    if (typeof item.type !== "string") return undefined;
    if (OUTPUT.test(item.type)) return [resultPart(callId(item), outputOf(item), item.status === "failed")];
    if (item.type === "item_reference") return [{ kind: "flaw", cause: "an item is given only by its id" }];
    const kind = CALL.exec(item.type)?.[1];
    return kind === undefined ? undefined : readCall(item, kind);
  },
};

function readCall(item: JsonObject, kind: string): Part[] {
  const { name, input, action, operation, code, queries, status, error } = item;
  // A custom tool takes free text, which would otherwise count as unreadable arguments.
  const free = Object.entries({ input, code, queries, actions: item.actions }).find(
    ([, value]) => value != null,
  );
  const args = item.arguments ?? action ?? operation ?? (free && Object.fromEntries([free]));
  const call = callPart(
    kind === "function" ? name : (name ?? kind),
    callId(item),
    args,
    item.server_label ?? item.namespace,
  );
  if (!HOSTED.has(kind) || (status && status !== "completed" && status !== "failed")) return [call];
  const outcome = error ?? item.output ?? item.outputs ?? item.results ?? status;
  return [call, resultPart(callId(item), outcome, error || status === "failed", name ?? kind), STEP];
}

function callId(item: JsonObject): Json | undefined {
  return item.call_id ?? item.callId ?? item.id;
}

function outputOf({ output, tools }: JsonObject): Json | undefined {
  const { type, text } = (output ?? {}) as JsonObject;
  return type === "text" ? text : (output ?? tools);
}
