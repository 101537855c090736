import * as z from "zod";
import { fileError, InputError, isInputError, messageOf } from "../errors.ts";
import { readLines } from "../import/bytes/read-lines.ts";
import { asText, isObject, type Json, parseJson } from "../json/exact.ts";
import { decodeText } from "./files.ts";
import { MAX_YAML_LENGTH, parseYaml } from "./yaml.ts";

/** Any JSON value, with its numbers left exact. */
export const jsonSchema = z.custom<Json>((value) => value !== undefined, "this is required");

/** Text or a number, compared as text. */
export const idSchema = z
  .union(
    [z.string().min(1), z.number(), z.custom<Json>(JSON.isRawJSON).meta({ type: "number" })],
    "expected text or a number",
  )
  .transform(asText);

/** A number of any precision, as the nearest double. */
export const amountSchema = z.preprocess(
  (value) => (JSON.isRawJSON(value) ? Number(value.rawJSON) : value),
  z.number("expected a number, 0 or more").nonnegative(),
);

/** An object that may carry other keys, except for `nearMisses`: those are its own, misspelt and so unread. */
export function withoutNearMisses<Shape extends z.ZodRawShape>(shape: Shape, nearMisses: RegExp) {
  return z.looseObject(shape).superRefine((one, context) => {
    const keys = Object.keys(one).filter((key) => !Object.hasOwn(shape, key) && nearMisses.test(key));
    if (keys.length > 0) context.addIssue({ code: "unrecognized_keys", keys });
  });
}

/** A JSON file that a person wrote. A fault names the file, the line and the cause. */
export function parseJsonFile<T>(text: string, file: string, schema: z.ZodType<T>): T {
  const json = jsonOf(text, file);
  const { data, error } = schema.safeParse(json);
  const written =
    text.match(/"[^"\\]*(?:\\.[^"\\]*)*"\s*:?/g)?.filter((token) => token.endsWith(":")).length ?? 0;
  if (!error && keysIn(json) === written) return data;
  // JSON is YAML, whose parser knows the lines. It is too slow for files with no fault.
  if (text.length <= MAX_YAML_LENGTH) parseYaml(text, file, schema);
  throw error ? faultOf(file, error) : new InputError(`${file}: a key is repeated`);
}

/** Fewer than were written means that one was repeated, and its first value dropped. */
function keysIn(value: Json | undefined): number {
  const items = Array.isArray(value) ? value : isObject(value) ? Object.values(value) : [];
  return items.reduce((sum: number, item) => sum + keysIn(item), isObject(value) ? items.length : 0);
}

export interface JsonLine<T> {
  value: T;
  text: string;
  /** The file and the line. */
  where: string;
}

export async function* readJsonLines<T>(
  { path, name = path }: { path: string; name?: string },
  schema: z.ZodType<T>,
): AsyncGenerator<JsonLine<T>> {
  try {
    for await (const { bytes, place } of readLines(path)) {
      const decoded = decodeText(bytes, name);
      if (decoded.includes("\0")) throw new InputError(`${name}: not UTF-8 text. Save it again as UTF-8`);
      // Old Mac files end their lines with a carriage return alone.
      for (const [more, line] of decoded.split("\r").entries()) {
        const [text, where] = [line.trim(), `${name}, line ${Number(place) + more}`];
        if (place === 1 && /^[[{]$/.test(text))
          throw new InputError(`${name}: expected JSON Lines, with one whole object on each line`);
        if (text !== "") yield { value: parseJsonLine(text, where, schema), text, where };
      }
    }
  } catch (error) {
    throw isInputError(error) ? error : fileError(name, error);
  }
}

export function parseJsonLine<T>(text: string, where: string, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(jsonOf(text, where));
  if (error) throw faultOf(where, error);
  return data;
}

function jsonOf(text: string, where: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    throw new InputError(`${where}: not JSON (${messageOf(error).replace(/\s+/g, " ")})`);
  }
}

function faultOf(where: string, { issues: [issue] }: z.ZodError): InputError {
  return new InputError(
    `${where}: ${issue?.message}${issue?.path.length ? ` in ${issue.path.join(".")}` : ""}`,
  );
}

/** Undefined unless the file starts as JSON Lines. */
export async function firstJsonLine(source: { path: string }): Promise<Json | undefined> {
  const lines = readJsonLines(source, jsonSchema);
  const first = await lines.next().catch(() => undefined);
  await lines.return(undefined);
  return first?.value?.value;
}
