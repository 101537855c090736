import { canonicalJson, isObject, type Json, type JsonObject } from "../../json/exact.ts";
import type { Call } from "../../runs/run.ts";
import { canonicalArguments } from "../arguments.ts";
import { at, decoded, isEmpty } from "../values.ts";

// What looks like a call but was not read as one. Without these checks, a run in a dialect that
// we don't know would seem to have made no calls, and would pass against any other such run.

const CALL_KEY =
  /^(?:(?:tool|function|mcp)s?[_-]?(?:call|use|invocation|request|execution)s?|tools?_?used|intermediate_?steps)$/i;
const CALL_WORD = /tool|function|call|action|command|exec|invo[ck]/i;
const CALL_IN_TEXT =
  /<(?:execute_command|write_to_file|replace_in_file|apply_diff|use_mcp_tool)>|<tool_call>|<function_calls>|<function=|<invoke name=|\[TOOL_CALLS\]|<\|python_tag\|>|^Action(?: Input:|:\s*\{)/m;

export function blockLooksLikeCall(block: JsonObject): boolean {
  if (typeof block.type === "string" && CALL_WORD.test(block.type)) return true;
  return Object.keys(block).some((key) => !isEmpty(block[key]) && (CALL_WORD.test(key) || /^arg/.test(key)));
}

/** The key under which a reply holds something like a call. */
export function callLikeKey(reply: JsonObject): string | undefined {
  for (const key in reply) {
    if (key === "role" || key === "content" || isEmpty(reply[key])) continue;
    if (CALL_KEY.test(key) || /^(?:actions?|calls?|tool|tool_?name)$/i.test(key)) return key;
    if (isObject(reply[key]) && holdsCalls(reply[key])) return key;
  }
  return undefined;
}

export function textLooksLikeCall(text: string): boolean {
  if (text[0] === "{" || text[0] === "[" || text[0] === "`") {
    // Llama and its like answer with the call itself.
    const [first] = [decoded(text.replace(/^```\w*|```\s*$/g, ""))].flat();
    if (
      isObject(first) &&
      nameIn(first) &&
      isObject(decoded(first.parameters ?? first.arguments ?? first.args))
    )
      return true;
  }
  // Nearly every reply is let through by these, which are much faster than the pattern.
  return (text.includes("<") || text.includes("Action") || text.includes("[TOOL")) && CALL_IN_TEXT.test(text);
}

function nameIn(call: Json): string | undefined {
  const names = [at(call, "function", "name"), at(call, "name"), at(call, "tool"), at(call, "tool_name")];
  return names.find((name) => typeof name === "string");
}

/** Whether a record holds a call that is no copy of one of these: to another tool, or with other arguments. */
export function holdsOtherCalls(record: JsonObject, known: Pick<Call, "tool" | "args">[]): boolean {
  // An export from a database has each column as text.
  const found = callsIn(record, [], decoded);
  if (found.length === 0 || known.length === 0) return found.length > 0;
  const byTool = Map.groupBy(known, ({ tool }) => tool);
  const requests = new Set(known.map(({ tool, args }) => `${tool} ${canonicalArguments(args)}`));
  return found.flat().some((call) => {
    const name = nameIn(call);
    if (name === undefined || !isObject(call)) return false;
    const args = decoded(at(call, "function", "arguments") ?? call.arguments ?? call.args ?? call.input);
    if (!isObject(args)) return !byTool.has(name);
    if (requests.has(`${name} ${canonicalJson(args)}`)) return false;
    return !byTool
      .get(name)
      ?.slice(0, FILLED_IN_WINDOW)
      .some((asked) => isFilledIn(args, decoded(asked.args)));
  });
}

/** Keeps the search linear. Past it, a copy with defaults is taken for another call, which is safe. */
const FILLED_IN_WINDOW = 64;

/** A log of what ran may have a tool's defaults beside what the model asked for. */
function isFilledIn(ran: JsonObject, asked: Json | undefined): boolean {
  return (
    isObject(asked) &&
    Object.keys(asked).every((key) => canonicalJson(asked[key]) === canonicalJson(ran[key]))
  );
}

export const RESULTS_IN_TEXT = "tool results seem to be passed as plain text, with no calls recorded";

/** The functions that a reply's code calls. */
export function calledIn(text: string): string[] {
  return text.match(/\b[a-z]\w{0,63}(?=\()/gi) ?? [];
}

/** Agents that act by writing code get their results back in the user's name. */
export function textLooksLikeResult(text: string): boolean {
  return /^\s*(?:Observation:|API output:|Call id:|EXECUTION RESULT|exitcode:|<(?:returncode|tool_response|function_results)>)/.test(
    text,
  );
}

/** Whether calls in any known spelling lie anywhere in a value. */
export function holdsCalls(value: Json | undefined): boolean {
  return typeof value === "object" && callsIn(value, []).length > 0;
}

/** Adds each call, or list of calls, to `found`. What a test merely expects does not count. */
function callsIn(value: Json | undefined, found: Json[], open?: typeof decoded): Json[] {
  if (Array.isArray(value)) for (const item of value) callsIn(item, found);
  if (!isObject(value)) return found;
  if (typeof value.type === "string" && CALL_KEY.test(value.type)) {
    found.push(value);
    return found;
  }
  for (const key in value) {
    const child = open ? open(value[key]) : value[key];
    if (typeof child !== "object" || /expect|reference|gold|target|^tools$/i.test(key)) continue;
    if (!CALL_KEY.test(key)) callsIn(child, found);
    else if (!isEmpty(child)) found.push(child);
  }
  return found;
}
