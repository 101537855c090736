import { isObject, type Json, type JsonObject } from "../../json/exact.ts";
import { at, decoded, isEmpty, listOf, objectOf } from "../values.ts";
import { isMessage } from "./read.ts";

/** Where requests, responses and saved states keep their messages. */
const HOLDERS = [
  "messages",
  "history",
  "traj",
  "contents",
  "output",
  "input",
  "message",
  "prompt",
  "items",
  "events",
  "body",
];

/** The messages in a request, a response or a bare list from any provider, or undefined where there are none. */
export function messagesIn(payload: Json | undefined): Json[] | undefined {
  const value = decoded(payload);
  if (Array.isArray(value)) {
    // LangChain batches its prompts, and the Agents SDK lists whole responses.
    const items = value.flat().flatMap((item) => (isMessage(item) ? [item] : (nested(item) ?? [item])));
    return items.some(isMessage) ? items : undefined;
  }
  return isMessage(value) ? [value] : nested(value);
}

function nested(value: Json | undefined): Json[] | undefined {
  if (!isObject(value)) return undefined;
  const choice = listOf(value.choices ?? value.candidates ?? value.generations).flat()[0];
  const holder = isObject(choice) ? choice : value;
  const messages = isMessage(holder) ? [holder] : firstHeld(holder);
  return messages && [...instructionsIn(value), ...withOutcome(messages, holder, value)];
}

function firstHeld(holder: JsonObject): Json[] | undefined {
  for (const key of HOLDERS) {
    const messages = typeof holder[key] === "object" ? messagesIn(holder[key]) : undefined;
    if (messages) return messages;
  }
  return undefined;
}

/** A system prompt that sits beside the messages, as a message. */
export function instructionsIn(request: JsonObject): Json[] {
  const system =
    request.system ??
    request.instructions ??
    request.systemInstruction ??
    request.system_instruction ??
    at(request, "config", "system_instruction");
  return isEmpty(system) ? [] : [{ role: "system", content: objectOf(system).parts ?? system }];
}

/** A response says beside its message why it stopped. */
function withOutcome(messages: Json[], choice: JsonObject, response: JsonObject): Json[] {
  const finish_reason =
    choice.finish_reason ??
    choice.stop_reason ??
    choice.stopReason ??
    (response.object === "response" ? response.status : undefined);
  const last = messages.at(-1);
  return finish_reason && isObject(last) ? messages.with(-1, { ...last, finish_reason }) : messages;
}
