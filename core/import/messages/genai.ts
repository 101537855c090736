import { objectOf } from "../values.ts";
import { callPart, resultPart, type Shape, STEP } from "./entry.ts";

/** The parts of OpenTelemetry's message schema. LangChain's standard content blocks are nearly the same. */
export const genAi: Shape = {
  name: "OpenTelemetry GenAI messages",
  block(block) {
    const { type, id, name } = block;
    if (type === "tool_call") return [callPart(name, id, block.arguments ?? block.args)];
    if (type === "tool_call_response") return [resultPart(id, block.response ?? block.result, false, name)];
    if (type === "server_tool_call") return [callPart(name, id, block.server_tool_call ?? block.args)];
    if (type !== "server_tool_call_response") return undefined;
    return [resultPart(id, objectOf(block.server_tool_call_response), false), STEP];
  },
};
