import type { JsonObject } from "../../json/exact.ts";
import type { Container, Facts } from "../spans/span.ts";
import { at, objectOf, smallFields, textOf, timeOf, usageOf } from "../values.ts";

export const openAiAgents: Container = {
  name: "OpenAI Agents SDK",
  spans(record) {
    if (record.object === "trace") {
      const { workflow_name, group_id, metadata } = record;
      return [{ trace: textOf(record.id), fields: smallFields({ workflow_name, group_id, metadata }) }];
    }
    if (record.object !== "trace.span") return undefined;
    const data = objectOf(record.span_data);
    const span = {
      trace: textOf(record.trace_id),
      id: textOf(record.id),
      parent: textOf(record.parent_id),
      name: textOf(data.name ?? data.type),
      start: timeOf(record.started_at),
      end: timeOf(record.ended_at),
      failed: !!record.error,
      facts: factsOf(data),
    };
    return [span];
  },
};

function factsOf(data: JsonObject): Facts {
  const name = textOf(data.name);
  const server = textOf(at(data, "mcp_data", "server"));
  switch (data.type) {
    case "agent":
      return { kind: "agent", name };
    case "function":
      // With sensitive data left out, both are null or empty.
      return data.input || data.output
        ? { kind: "tool", name, server, input: data.input, output: data.output ?? undefined }
        : { kind: "tool", name, server };
    case "handoff": {
      const agent = textOf(data.to_agent);
      const tool = `transfer_to_${agent?.replace(/[^a-zA-Z0-9]/g, "_")}`;
      return agent ? { kind: "tool", name: tool, input: {}, output: { assistant: agent } } : {};
    }
    case "generation":
    case "response":
      return {
        kind: "model",
        input: data.input ?? data._input,
        output: data.output ?? data.response ?? data._response,
        model: textOf(data.model),
        usage: usageOf(data.usage ?? at(data, "_response", "usage")),
      };
    default:
      return {};
  }
}
