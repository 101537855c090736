import { callPart, resultPart, type Shape, STEP } from "./entry.ts";

export const anthropic: Shape = {
  name: "Anthropic Messages",
  block({ type, id, name, input, server_name, tool_use_id, content, is_error }) {
    if (typeof type !== "string") return undefined;
    // The suffixes take in tools that the provider runs, such as `mcp_tool_use` and `web_search_tool_result`.
    if (type.endsWith("tool_use") && input !== undefined) return [callPart(name, id, input, server_name)];
    if (type.endsWith("tool_result") && tool_use_id !== undefined) {
      return [resultPart(tool_use_id, content, is_error), STEP];
    }
    return undefined;
  },
};
