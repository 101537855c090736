import { type ClientResponse, hc } from "hono/client";
import type { Api } from "../../core/api/app.ts";
import { authHeaders } from "./token.ts";

export const api = hc<Api>(`${location.origin}/api`, { headers: authHeaders });

// biome-ignore lint/suspicious/noExplicitAny: stands for any status and format
export type Answer<Body> = Promise<ClientResponse<Body, any, any>>;

/** The body that one of `api`'s functions answers with. */
export type BodyOf<Request> = Request extends (...args: never[]) => Answer<infer Body> ? Body : never;

/** The body of an answer. A refusal is thrown, with the engine's own message. */
export async function body<Body>(answer: Answer<Body>): Promise<Body> {
  return (await accepted(answer)).json() as Promise<Body>;
}

async function accepted<Reply extends Pick<Response, "ok" | "status" | "text">>(
  answer: Promise<Reply>,
): Promise<Reply> {
  const reply = await answer.catch((error: Error) => {
    throw error.name === "AbortError"
      ? error
      : new Error("Countersign is not answering. Is it still running?");
  });
  if (reply.ok) return reply;
  if (reply.status === 401) throw new Error("Open the address that Countersign printed: it holds the key.");
  const text = await reply.text();
  throw new Error(text.startsWith("{") ? JSON.parse(text).error : text);
}

/** Saves an answer as a file. A plain link cannot, since it would not carry the token. */
export async function download(
  answer: Promise<Pick<Response, "ok" | "status" | "text" | "blob">>,
  name: string,
): Promise<void> {
  const href = URL.createObjectURL(await (await accepted(answer)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
