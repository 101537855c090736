import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_VALUES } from "../limits.ts";
import { canonicalJson, parseJson } from "./exact.ts";
import { valuesAt } from "./paths.ts";

const options = { seed: 7, numRuns: 500 };
const canonical = (text) => canonicalJson(parseJson(text));

test.each([
  ["2500.0", "2500"],
  ["-0.0", "0"],
  ["107505301260286111", "107505301260286111"],
  ["1.07505301260286111e17", "107505301260286111"],
  ["0.100000000000000000010", "0.10000000000000000001"],
  ["[1e400]", "[0.1e401]"],
  [
    '{"b":1,"10":2,"9":3,"a":[{"z":null,"y":"\\ud800"}]}',
    '{"10":2,"9":3,"a":[{"y":"\\ud800","z":null}],"b":1}',
  ],
])("the canonical form of %s is %s", (text, expected) => expect(canonical(text)).toBe(expected));

test("two decimals have one form exactly when they are equal", () => {
  const digits = fc.bigInt({ min: 1n, max: 10n ** 30n });
  fc.assert(
    fc.property(digits, fc.integer({ min: -420, max: 420 }), fc.nat(20), (value, exponent, zeros) => {
      const form = canonical(`[${value}e${exponent}]`);
      expect(canonical(`[${value}${"0".repeat(zeros)}.0E${exponent - zeros}]`)).toBe(form);
      expect(canonical(`[${value + 1n}e${exponent}]`)).not.toBe(form);
      expect(canonical(form)).toBe(form);
    }),
    options,
  );
});

test("the canonical form keeps any JSON value", () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary" }), (text) => {
      expect(JSON.parse(canonical(text))).toEqual(JSON.parse(JSON.stringify(JSON.parse(text))));
    }),
    options,
  );
});

test("nesting is allowed up to the limit, and refused past it by name", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(canonical(nested(256))).toBe(nested(256));
  for (const depth of [257, 100_000]) expect(() => parseJson(nested(depth))).toThrow("limit of 256 levels");
});

test("paths take wildcards, indexes and dotted keys, and never reach a prototype", () => {
  const value = { items: [{ sku: "a" }, { sku: "b" }], "user.id": 5 };
  expect(
    ["items.*.sku", "items.1.sku", "user.id", "constructor", "items.length"].map((path) =>
      valuesAt(value, path),
    ),
  ).toEqual([["a", "b"], ["b"], [5], [], []]);
});

test("too many values are refused before they are parsed, and commas in text are no values", () => {
  expect(() => parseJson(`[${"{},".repeat(MAX_VALUES)}`)).toThrow("limit of 5,000,000 JSON values");
  expect(parseJson(JSON.stringify(['"'.padEnd(2 * MAX_VALUES, ",")]))).toHaveLength(1);
});
