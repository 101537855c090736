import { expect, test } from "vitest";
import { parseSemantics } from "./semantics.ts";

const parse = (text) => parseSemantics(text, "tools.yaml");

test("the digest is of the content, whatever its layout", () => {
  const { digest } = parse("tools:\n  a: { effect: write, target: [id] }\n  b: { effect: read }\n");
  expect(
    parse('{"tools": {"b": {"effect": "read"}, "a": {"target": ["id"], "effect": "write"}}}').digest,
  ).toBe(digest);
  expect(
    parse(
      "# ours\r\ntools:\r\n\r\n  a:\r\n    effect: write\r\n    target:\r\n      - id\r\n  b: {effect: read}",
    ).digest,
  ).toBe(digest);
  expect(parse("tools:\n  a: { effect: read, target: [id] }\n  b: { effect: read }\n").digest).not.toBe(
    digest,
  );
});

test.each([
  [
    "tools:\n  a:\n    effect: write\n    identiy: [id]\n",
    'tools.yaml, line 4: unknown key "identiy" in tools.a',
  ],
  ["tool:\n  a: { effect: read }\n", 'tools.yaml, line 1: unknown key "tool"'],
  [
    "tools:\n  a:\n    variants:\n      - { name: x, effect: read, wen: 'true' }\n",
    'line 4: unknown key "wen"',
  ],
  ["tools:\n  a: { effect: reed }\n", 'line 2: effect must be "read" or "write"'],
  ["tools:\n  a: { target: [id] }\n", 'line 2: a tool needs "effect" or "variants"'],
  ["tools:\n  a: { effect: write, identity: [a..b] }\n", "line 2: expected a dotted path"],
  ["tools:\n  a:\n    effect: write\n    rejectedWhen: text ==\n", "line 4: not a CEL expression"],
  ["tools:\n  a: { effect: write }\n  a: { effect: read }\n", "line 3: Map keys must be unique"],
  ["tools:\n  a: &a { effect: read, stub: *a }\n", "line 2: *a is inside what it stands for"],
  ["# nothing\n", "tools.yaml: the file is empty"],
])("a fault names its file, line and cause: %j", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("YAML or CEL that is too deep to parse says so", () => {
  const nested = (open, close) => `${open.repeat(20_000)}1${close.repeat(20_000)}`;
  for (const rule of [`stub: ${nested("[", "]")}`, `rejectedWhen: ${nested("(", ")")}`])
    expect(() => parse(`tools:\n  a: { effect: write, ${rule} }`)).toThrow(/line 2: .*nested too deeply/);
});

test("many tools may share an anchor, and a file past the limit is refused", () => {
  const others = Array.from({ length: 500 }, (_, at) => `  t${at}: *read\n`).join("");
  expect(Object.keys(parse(`tools:\n  a: &read { effect: read }\n${others}`).spec.tools)).toHaveLength(501);
  expect(
    parse("tools:\n  a: &a { effect: write, identity: &a [n], target: *a }").spec.tools.a.target,
  ).toEqual(["n"]);
  expect(() => parse(`tools: {}\n${"#\n".repeat(1 << 20)}`)).toThrow("limit of 2 MiB");
});
