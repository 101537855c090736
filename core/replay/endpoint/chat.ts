import { type Json, tryParseJson } from "../../json/exact.ts";
import type { Endpoint } from "../candidate-format.ts";
import type { Exchange } from "../playback/history.ts";
import type { Line } from "./gateway.ts";
import { ask } from "./protocol.ts";

/**
 * Asks a model one question, with no tools. It rejects with `EndpointFailure` if this question alone failed, and with
 * `Paused` if the next would fail too. `cutOff` is the provider's reason where the reply is not whole.
 */
export async function askForJson(
  { endpoint, system, question }: { endpoint: Endpoint; system: string; question: string },
  line: Line,
  signal?: AbortSignal,
): Promise<{ json?: Json; cutOff?: string }> {
  const history: Exchange[] = [
    { role: "system", content: system },
    { role: "user", content: question },
  ];
  const { text, cutOff } = await ask({ endpoint, history, tools: [] }, line, signal);
  return { json: tryParseJson(text.trim().replace(/^```(?:json)?|```$/g, "")), cutOff };
}
