import { setTimeout } from "node:timers/promises";
import { messageOf } from "../../errors.ts";
import { at, listOf } from "../../import/values.ts";
import { sha256 } from "../../json/digest.ts";
import { tryParseJson } from "../../json/exact.ts";
import type { Run } from "../../runs/run.ts";
import { plural } from "../../words.ts";
import type { Endpoint } from "../candidate-format.ts";
import { Meter, Paused } from "../meter.ts";
import type { RunnerOptions } from "../task.ts";
import { apiKey, redact } from "./secrets.ts";
import { usageOf } from "./usage.ts";

export interface Reply {
  type: string;
  body: string;
  ms: number;
}

/** Replies that were paid for, kept until their run is finished. */
export interface Replies {
  get(key: string): Reply | undefined;
  set(key: string, reply: Reply): unknown;
}

export class EndpointFailure extends Error {}

interface Setback {
  cause: string;
  waitMs?: number;
}

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5 * 60_000;
const DETAIL_LENGTH = 300;
const PASSED_HEADERS = ["accept", "anthropic-version", "anthropic-beta"];

/** The only way out to an endpoint. It alone holds the key, and it removes the key from whatever comes back. */
export class Gateway {
  readonly endpoint: Endpoint;
  readonly #key: string | undefined;
  readonly #meter: Meter;
  /** A rate limit is on the account, so every run waits for it. */
  #quietUntil = 0;

  constructor(endpoint: Endpoint, { meter = new Meter() }: Pick<RunnerOptions, "meter">) {
    this.endpoint = endpoint;
    this.#key = apiKey(endpoint);
    this.#meter = meter;
  }

  async post(path: string, headers: Headers, body: string, signal?: AbortSignal): Promise<Reply> {
    for (let attempt = 0; ; attempt++) {
      while (Date.now() < this.#quietUntil) await setTimeout(this.#quietUntil - Date.now(), 0, { signal });
      const outcome = await this.#attempt(path, headers, body, signal);
      if ("body" in outcome) return outcome;
      const { cause, waitMs } = outcome;
      if (waitMs !== undefined && waitMs > LONGEST_WAIT_MS)
        throw new Paused(
          "refused",
          `The endpoint ${cause}, and asks for ${Math.ceil(waitMs / 1000)} s of quiet.`,
        );
      if (waitMs !== undefined) this.#quietUntil = Math.max(this.#quietUntil, Date.now() + waitMs);
      if (attempt >= this.endpoint.retries)
        throw new EndpointFailure(`After ${plural(attempt + 1, "attempt")}, the endpoint ${cause}.`);
      if (waitMs === undefined)
        await setTimeout(FIRST_WAIT_MS * 2 ** attempt * (1 + Math.random()), 0, { signal });
    }
  }

  async #attempt(
    path: string,
    given: Headers,
    request: string,
    signal?: AbortSignal,
  ): Promise<Reply | Setback> {
    using _place = this.#meter.reserve();
    const { url, timeoutSeconds } = this.endpoint;
    const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    const startedAt = performance.now();
    let response: Response;
    let body: string;
    try {
      response = await fetch(url.replace(/\/+$/, "") + path, {
        method: "POST",
        headers: this.#headers(given),
        body: request,
        // Traces go where the user was told, and nowhere else.
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      body = redact(await response.text(), [this.#key]);
    } catch (error) {
      signal?.throwIfAborted();
      const cause = redact(messageOf((error as Error).cause ?? error), [this.#key]);
      return {
        cause: timeout.aborted ? `gave no reply in ${timeoutSeconds} s` : `gave no whole reply (${cause})`,
      };
    }
    if (!response.ok) return setbackOf(response, body);
    const { inputTokens, outputTokens } = usageOf(request, body);
    this.#meter.charge(inputTokens + outputTokens, costOf(this.endpoint, inputTokens, outputTokens) ?? 0);
    const reported = errorIn(body);
    if (reported) return { cause: `answered with an error (${excerptOf(reported)})` };
    const type = response.headers.get("content-type")?.includes("event-stream")
      ? "text/event-stream"
      : "application/json";
    return { type, body, ms: Math.round(performance.now() - startedAt) };
  }

  #headers(given: Headers): Headers {
    const headers = new Headers([...given].filter(([name]) => PASSED_HEADERS.includes(name)));
    headers.set("content-type", "application/json");
    if (this.#key && this.endpoint.provider === "anthropic") headers.set("x-api-key", this.#key);
    else if (this.#key) headers.set("authorization", `Bearer ${this.#key}`);
    return headers;
  }
}

/** One run's requests. It totals what they used, and never pays again for a reply that was kept. */
export class Line {
  readonly #gateway: Gateway;
  readonly #replies: Replies | undefined;
  readonly #asked = new Map<string, number>();
  readonly #usage = { inputTokens: 0, outputTokens: 0 };
  #ms = 0;

  constructor(gateway: Gateway, replies: Replies | undefined) {
    this.#gateway = gateway;
    this.#replies = replies;
  }

  async post(path: string, headers: Headers, body: string, signal?: AbortSignal): Promise<Response> {
    const request = sha256(`${path}\n${body}`);
    // An agent may ask the same thing twice to get two samples.
    const times = (this.#asked.get(request) ?? 0) + 1;
    this.#asked.set(request, times);
    let reply = this.#replies?.get(`${request} ${times}`);
    if (!reply) {
      reply = await this.#gateway.post(path, headers, body, signal);
      this.#replies?.set(`${request} ${times}`, reply);
    }
    const { inputTokens, outputTokens } = usageOf(body, reply.body);
    this.#usage.inputTokens += inputTokens;
    this.#usage.outputTokens += outputTokens;
    this.#ms += reply.ms;
    return new Response(reply.body, { headers: { "content-type": reply.type } });
  }

  get facts(): Pick<Run, "model" | "usage" | "costUsd" | "latencyMs"> {
    const { endpoint } = this.#gateway;
    const costUsd = costOf(endpoint, this.#usage.inputTokens, this.#usage.outputTokens);
    return { model: endpoint.model, usage: this.#usage, costUsd, latencyMs: this.#ms };
  }
}

function costOf({ price }: Endpoint, inputTokens: number, outputTokens: number): number | undefined {
  return price && (inputTokens * price.input + outputTokens * price.output) / 1e6;
}

/** A gateway may fail under a status of 200, and a stream may fail halfway. */
function errorIn(body: string): string | undefined {
  if (!body.includes("error")) return undefined;
  return (body.match(/(?<=^data:).*/gm) ?? [body]).find((event) => {
    const said = tryParseJson(event);
    const [choice] = listOf(at(said, "choices"));
    return (
      at(said, "error") ||
      at(said, "response", "error") ||
      at(said, "type") === "error" ||
      at(choice, "finish_reason") === "error"
    );
  });
}

/** Throws where asking again would not help. */
function setbackOf({ status, headers }: Response, body: string): Setback {
  const said = excerptOf(body);
  const cause = `answered ${status}${said && ` (${said})`}`;
  if (status >= 500 || [408, 409, 429].includes(status))
    return { cause, waitMs: waitOf(headers.get("retry-after")) };
  // A wrong key, address or model would fail every case alike.
  if (status < 400 || [401, 402, 403, 404].includes(status))
    throw new Paused("refused", `The endpoint ${cause}.`);
  throw new EndpointFailure(`The endpoint ${cause}.`);
}

function excerptOf(body: string): string {
  return body.trim().slice(0, DETAIL_LENGTH).toWellFormed();
}

/** `Retry-After` is a number of seconds, or a date. */
function waitOf(header: string | null): number | undefined {
  const ms = /^[\d.]+$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
