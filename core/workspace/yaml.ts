import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { InputError, messageOf } from "../errors.ts";

export const MAX_YAML_LENGTH = 2 << 20;
const MAX_ALIASES = 10_000;

/** Parses a YAML or JSON file that a person wrote. A fault names the file, the line and the cause. */
export function parseYaml<T>(text: string, file: string, schema: z.ZodType<T>): T {
  if (text.length > MAX_YAML_LENGTH)
    throw new InputError(`${file}: larger than the limit of ${MAX_YAML_LENGTH >> 20} MiB for such a file`);
  const lines = new LineCounter();
  // The parser's own search for repeated keys is quadratic.
  const document = parseDocument(text, {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
  });
  const fault = (offset: number, cause: string): InputError =>
    new InputError(`${file}, line ${lines.linePos(offset).line || 1}: ${cause}`);

  const [syntax] = document.errors;
  if (syntax) throw fault(syntax.pos[0], messageOf(syntax));
  if (document.contents === null) throw new InputError(`${file}: the file is empty`);
  visit(document, {
    Map(_, { items }) {
      const keys = new Set<unknown>();
      for (const { key } of items) {
        if (isScalar(key) && keys.size === keys.add(key.value).size)
          throw fault(key.range?.[0] ?? 0, "Map keys must be unique");
      }
    },
    Alias(_, alias, above) {
      if (
        above.some(
          (node) =>
            isNode(node) &&
            "anchor" in node &&
            node.anchor === alias.source &&
            node === alias.resolve(document),
        )
      )
        throw fault(alias.range?.[0] ?? 0, `*${alias.source} is inside what it stands for`);
    },
  });
  let content: unknown;
  try {
    content = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (error) {
    const isOverLimit = messageOf(error).includes("alias count");
    throw fault(
      0,
      isOverLimit
        ? `its aliases expand past the limit of ${MAX_ALIASES.toLocaleString("en")}`
        : messageOf(error),
    );
  }
  const parsed = schema.safeParse(content);
  if (parsed.success) return parsed.data;

  // A misspelt key also shows as a missing one, and the misspelling is the cause.
  const { issues } = parsed.error;
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  const { path, message } = unknown ?? issues[0] ?? { path: [], message: "not valid" };
  const where = path.length > 0 ? ` in ${path.join(".")}` : "";
  const [key] = unknown?.keys ?? [];
  throw fault(offsetOf(document, path, key), (key === undefined ? message : `unknown key "${key}"`) + where);
}

function offsetOf(document: Document, path: PropertyKey[], key: string | undefined): number {
  const node = document.getIn(path, true);
  const pair = isMap(node)
    ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
    : undefined;
  const found = pair?.key ?? node;
  if (isNode(found)) return found.range?.[0] ?? 0;
  return path.length > 0 ? offsetOf(document, path.slice(0, -1), undefined) : 0;
}
