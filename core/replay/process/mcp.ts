import { setTimeout } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { ToolDefinition } from "../../import/tool-definitions.ts";
import { at, objectOf } from "../../import/values.ts";
import { canonicalJson, tryParseJson } from "../../json/exact.ts";
import { onlyReads, type Rules } from "../../semantics/rules.ts";
import type { Conversation } from "../playback/conversation.ts";

/** Playback answers at once, so writes sent together would look as if each had waited for the last. */
const WRITE_TAKES_MS = 100;

/** The recorded tools as an MCP server over Streamable HTTP. `onStop` is called when a call has no answer. */
export function playbackServer(
  conversation: Conversation,
  tools: ToolDefinition[],
  rules: Rules,
  onStop: () => void,
): (request: Request) => Promise<Response> {
  let inFlight = 0;
  const call = async (tool: string, args: unknown): Promise<CallToolResult> => {
    if (inFlight++ === 0) conversation.beginReply();
    const answer = conversation.call(tool, canonicalJson(args));
    if (!onlyReads(rules, tool)) await setTimeout(WRITE_TAKES_MS);
    inFlight--;
    if (answer) return { content: [{ type: "text", text: answer.result }], isError: answer.isError };
    onStop();
    // The program is being ended. Any answer, even an error, would be something that was never recorded.
    return new Promise(() => {});
  };

  return async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405, headers: { allow: "POST" } });
    // Parsed here, since the SDK would round a large id in a call's arguments.
    const body = tryParseJson(await request.text()) ?? null;
    // It would also refuse arguments that are no object, and that call would leave no trace.
    const asked = at(body, "method") === "tools/call" ? objectOf(at(body, "params")) : {};
    const given = asked.arguments;
    if (given !== undefined) asked.arguments = {};
    const server = new Server(
      { name: "countersign-playback", version: "1" },
      { capabilities: { tools: {} } },
    );
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: { properties: {}, ...parameters, type: "object" as const },
      })),
    }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
      call(params.name, given ?? params.arguments ?? {}),
    );
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    return transport.handleRequest(request, { parsedBody: body });
  };
}
