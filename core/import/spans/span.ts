import type { Json, JsonObject } from "../../json/exact.ts";
import type { Usage } from "../../runs/run.ts";

/** A span, whatever container it came in. Spans with one id are merged, so a container may give one in parts. */
export interface Span {
  trace?: string;
  id?: string;
  parent?: string;
  /** The ids of the spans below it, where a platform lists them. */
  children?: string[];
  name?: string;
  /** Milliseconds since the epoch. */
  start?: number;
  end?: number;
  failed?: boolean;
  attributes?: JsonObject;
  events?: SpanEvent[];
  /** How many attributes and events its recorder says it threw away. */
  dropped?: number;
  /** What a platform says in fields of its own, where others use attributes. */
  facts?: Facts;
  /** Metadata of the process or the trace. */
  fields?: JsonObject;
  scores?: JsonObject;
}

export interface SpanEvent {
  name: string;
  attributes: JsonObject;
}

/** What one vocabulary says about a span. */
export interface Facts {
  /** `other` is known to be none of the three, such as an embedding. */
  kind?: "model" | "tool" | "agent" | "other";
  /** Of the tool or the agent. */
  name?: string;
  callId?: string;
  /** The MCP server that the tool is on. */
  server?: string;
  /** A tool's arguments, or a prompt. */
  input?: Json;
  /** A tool's result, or a reply. */
  output?: Json;
  failed?: boolean;
  system?: Json;
  tools?: Json;
  model?: string;
  stop?: string;
  usage?: Usage;
  cost?: number;
}

export interface Container {
  name: string;
  /** Undefined for a record that is not its own. */
  spans(record: JsonObject): Span[] | undefined;
}

export interface Vocabulary {
  name: string;
  /** Undefined for a span that does not use it. A span may use several. */
  read(attributes: JsonObject, span: Span): Facts | Facts[] | undefined;
}
