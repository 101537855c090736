import { expect, test } from "vitest";
import { compileRuleExpression } from "./expression.ts";

const search = (length) =>
  compileRuleExpression("list.exists(x, -1 in list)").evaluate({
    list: Array.from({ length }, (_, at) => BigInt(at)),
  });

test("a search within a loop is paid for", () => {
  expect(search(100)).toBe(false);
  expect(search(5000).message).toContain("over the limit");
});
