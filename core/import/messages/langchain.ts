import { isObject, type JsonObject } from "../../json/exact.ts";
import { listOf, objectOf } from "../values.ts";
import type { Shape } from "./entry.ts";

const CLASS = /^(system|human|ai|tool|function|chat)(?:message(?:chunk)?)?$/i;

export const langChain: Shape = {
  name: "LangChain messages",
  message(message) {
    const name = message.lc ? listOf(message.id).at(-1) : message.type;
    const kind = typeof name === "string" ? CLASS.exec(name)?.[1]?.toLowerCase() : undefined;
    const body = [message.kwargs, message.data].find(isObject) ?? message;
    if (!kind || body.content === undefined) return undefined;
    const extra = objectOf(body.additional_kwargs);
    const metadata = objectOf(body.response_metadata);
    const isParsed = listOf(body.tool_calls).length + listOf(body.invalid_tool_calls).length > 0;
    return {
      ...body,
      role: kind === "chat" ? body.role : kind,
      // The provider's own copy of the calls counts only where LangChain parsed none.
      ...(!isParsed && providerCalls(extra)),
      usage: body.usage_metadata ?? metadata.token_usage,
      model: metadata.model_name ?? metadata.model,
      finish_reason:
        metadata.finish_reason ?? metadata.stop_reason ?? metadata.stopReason ?? metadata.done_reason,
      status: body.status ?? metadata.status,
    };
  },
};

function providerCalls({ tool_calls, function_call }: JsonObject): JsonObject {
  return { tool_calls, function_call };
}
