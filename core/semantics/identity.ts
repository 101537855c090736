import { asText, canonicalJson, isObject, type Json } from "../json/exact.ts";
import { stepInto, valuesAt } from "../json/paths.ts";
import type { RuleSpec } from "./semantics.ts";

/** One leaf of a call's arguments: where it is, what it compares as, and what was written if that differs. */
export type Field = [path: string, value: string, written?: string];

/** A call's arguments as its rule sees them. Ignored paths are in neither list. */
export interface Fields {
  identity: Field[];
  others: Field[];
}

/** From an id that an earlier write created, as JSON text, to a reference to that write. */
export type CreatedIds = ReadonlyMap<string, string>;

type Role = "identity" | "ignore" | "key" | "prose" | "unordered";

/** A rule's path, as far as it is left at some depth. "" means here and, for most roles, everything below. */
type Pattern = [role: Role, rest: string];

export function fieldsOf(args: Json, rule: RuleSpec, created: CreatedIds): Fields {
  const patterns: Pattern[] = [];
  for (const role of ["identity", "ignore", "prose", "unordered"] as const) {
    for (const path of rule[role] ?? []) patterns.push([role, path]);
  }
  if (rule.idempotencyKey) patterns.push(["key", rule.idempotencyKey]);
  const fields: Fields = { identity: [], others: [] };
  collect(args, "", patterns, fields);
  return fields;

  function collect(value: Json, path: string, here: Pattern[], into: Fields): void {
    if (applies(here, "ignore") || (applies(here, "key") && !applies(here, "identity"))) return;
    const list = rule.identity === undefined || applies(here, "identity") ? into.identity : into.others;
    const before = into.identity.length + into.others.length;
    if (Array.isArray(value)) {
      const items = applies(here, "unordered") ? inOneOrder(value, below(here, "*")) : value;
      items.forEach((item, index) => {
        collect(item, `${path}[${index}]`, below(here, String(index)), into);
      });
    } else if (isObject(value)) {
      for (const key of Object.keys(value).sort()) {
        collect(value[key] ?? null, join(path, key), below(here, key), into);
      }
    } else {
      list.push(leaf(path, value, applies(here, "prose"), created));
    }
    // An empty container is still a value. The arguments themselves may be empty without being one.
    const isEmpty = into.identity.length + into.others.length === before;
    if (isEmpty && (path || Array.isArray(value))) list.push([path, Array.isArray(value) ? "[]" : "{}"]);
  }

  function inOneOrder(items: Json[], here: Pattern[]): Json[] {
    const keyed = items.map((item) => {
      const own: Fields = { identity: [], others: [] };
      collect(item, "item", here, own);
      return { item, key: `${fieldsText(own.identity)}\0${fieldsText(own.others)}` };
    });
    return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ item }) => item);
  }
}

function applies(patterns: Pattern[], role: Role): boolean {
  return patterns.length > 0 && patterns.some((pattern) => pattern[0] === role && pattern[1] === "");
}

function below(patterns: Pattern[], key: string): Pattern[] {
  if (patterns.length === 0) return patterns;
  const left: Pattern[] = [];
  for (const [role, path] of patterns) {
    const rest = path !== "" ? stepInto(path, key) : role === "unordered" ? undefined : "";
    if (rest !== undefined) left.push([role, rest]);
  }
  return left;
}

/** Odd keys are quoted, so that no two places share a path. */
function join(path: string, key: string): string {
  const step = /^[\w$@-]+$/.test(key) ? key : JSON.stringify(key);
  return path ? `${path}.${step}` : step;
}

/** A quantity that happens to equal a numeric id is no reference, or two different amounts could match. */
const QUANTITY =
  /(amount|cents|count|price|qty|quantity|total|value|sum|fee|cost|balance|limit|size|percent|rate|point|credit|day|hour|minute|usd|eur)s?$/i;

function leaf(path: string, value: Json, isProse: boolean, created: CreatedIds): Field {
  const written = canonicalJson(value);
  const reference = created.get(written);
  if (reference && !(isQuantity(path) && /^"?-?[\d.]+"?$/.test(written))) return [path, reference, written];
  if (isProse && typeof value === "string")
    return [path, `prose${canonicalJson(proseFacts(value))}`, written];
  return [path, written];
}

function isQuantity(path: string): boolean {
  return QUANTITY.test(path) && !/accounts?$/i.test(path);
}

const URL_REST = /[^\s<>"，。；！？、]/u.source;
const ENDING = "(?:com|net|org|io|co|app|dev|gov|edu|info|biz|xyz|eu|uk|de|fr|nl|es|ch|se|ru|cn|jp|br|ca|au)";
const PROSE_FACT = new RegExp(
  [
    String.raw`(?:\b[a-z]{2,12}:\/\/|\bwww\.)${URL_REST}+`,
    String.raw`(?<![\p{L}\p{N}.%+_'-])[\p{L}\p{N}.%+_'-]+@[\p{L}\p{N}.-]+`,
    // With no scheme, a path or a common ending tells a host from two words with no space between them.
    String.raw`(?<![a-z\d.-])[a-z\d][a-z\d.-]{0,250}\.(?:(?!js\/)[a-z]{2,12}\/${URL_REST}*|${ENDING}(?:\.[a-z]{2,12}){0,3}\b(?:[/?#]${URL_REST}*)?)`,
    // A dash after a word is a hyphen, except in scripts that put no space before a number.
    String.raw`(?:(?:(?<![\p{L}\p{N}])|(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]))[-−]\p{Sc}?)?(?:(?<![\p{L}\p{N}.])\.)?\p{N}+(?:[.,]\p{N}+)*`,
  ].join("|"),
  "giu",
);

/** The numbers, URLs and email addresses in a text, as a multiset. */
function proseFacts(text: string): string[] {
  return (text.match(PROSE_FACT) ?? [])
    .map((fact) =>
      fact
        .replace(/[.,;:!?')）\]*`]{1,8}$/, "")
        .replace(/^[a-z\d.-]+(?=$|[/?#])/i, (host) => host.toLowerCase()),
    )
    .sort();
}

/** Equal exactly where the fields compare as equal. */
export function fieldsText(fields: Field[]): string {
  let text = "";
  for (const [path, value] of fields) text += `${path}=${value}\n`;
  return text;
}

/** An absent, null or empty key is no key. */
export function keyOf(args: Json, rule: RuleSpec): string | undefined {
  const [key] = rule.idempotencyKey ? valuesAt(args, rule.idempotencyKey) : [];
  return key === undefined || key === null || key === "" ? undefined : canonicalJson(key);
}

/**
 * The things that a call writes to, by value alone, as tools name the same thing differently. Empty where
 * the rule declares none or the call lacks it: such a write may touch anything.
 */
export function targetsOf(args: Json, rule: RuleSpec, created: CreatedIds): string[] {
  const names: string[] = [];
  for (const path of rule.target ?? []) {
    const before = names.length;
    for (const found of valuesAt(args, path)) {
      for (const value of Array.isArray(found) ? found : [found])
        names.push(created.get(canonicalJson(value)) ?? asText(value));
    }
    if (names.length === before) return [];
  }
  // With a list among several paths, writes that share any one value may overlap.
  return names.length > 1 && names.length === rule.target?.length ? [JSON.stringify(names.sort())] : names;
}
