import { isObject, type JsonObject } from "../../json/exact.ts";
import { at, matches, textOf } from "../values.ts";
import { callPart, type Part, resultPart, type Shape, STEP } from "./entry.ts";

export const vercel: Shape = {
  name: "Vercel AI SDK messages",
  block(block) {
    const { type, toolCallId, toolName, output } = block;
    if (type === "step-start") return [STEP];
    if (toolCallId === undefined) return undefined;
    if (type === "tool-call") return [callPart(toolName, toolCallId, block.input ?? block.args)];
    if (type === "tool-error") return [resultPart(toolCallId, block.error, true, toolName)];
    if (type !== "tool-result") return block.state ? readUiPart(block) : undefined;
    const tagged = isObject(output) && typeof output.type === "string" && "value" in output;
    const failed = tagged
      ? matches(output.type, /^error/)
      : block.isError || at(output, "type") === "execution-denied";
    return [resultPart(toolCallId, tagged ? output.value : (output ?? block.result), failed, toolName)];
  },
};

/** A part of a UI message holds a call together with its result. */
function readUiPart({ type, toolName, toolCallId, input, output, errorText, state }: JsonObject): Part[] {
  const call = callPart(toolName ?? /^tool-(.+)/.exec(textOf(type) ?? "")?.[1], toolCallId, input);
  if (state === "output-error") return [call, resultPart(toolCallId, errorText, true)];
  return state === "output-available" ? [call, resultPart(toolCallId, output, false)] : [call];
}
