import { expect, test } from "vitest";
import { call, say, user } from "../../fixtures/script.ts";
import { runOf } from "../compare/testing/judge.ts";
import { toolDefinitions } from "../import/tool-definitions.ts";
import { Facts } from "../semantics/outcome.ts";
import { ruleFor } from "../semantics/rules.ts";
import { NO_SEMANTICS, parseSemantics, rulesIn } from "../semantics/semantics.ts";
import { withTools } from "./edit.ts";
import { Observer } from "./observe.ts";
import { suggestAll } from "./suggest.ts";
import { unmatchedPaths } from "./unmatched.ts";

function observe(runs, definitions = []) {
  const observer = new Observer();
  observer.define(toolDefinitions(definitions));
  for (const steps of runs) observer.addRun(runOf([user("Hello"), ...steps]));
  return suggestAll(observer.observed);
}
const specs = (...args) => Object.fromEntries(observe(...args).map(({ tool, spec }) => [tool, spec]));

test.each([
  ["get_or_create_user"],
  ["mark_as_read"],
  ["read_and_archive"],
  ["save_search"],
  ["share_list"],
  ["frobnicate"],
  ["query"],
  ["transfer_to_agent"],
  ["get_token", { description: "Creates a new token" }],
  ["list_item", { description: "Look up the price and publish the item" }],
  ["get_next", { annotations: { readOnlyHint: false } }],
  ["delete_all", { annotations: { readOnlyHint: true } }],
])("in doubt, %s is a write", (name, definition = {}) => {
  expect(specs([], [{ name, inputSchema: {}, ...definition }])[name].effect).toBe("write");
});

test.each([
  ["getOrder"],
  ["mcp__shop__list_refunds"],
  ["get_refund"],
  ["pods_list", { description: "List the pods" }],
  ["top", { annotations: { readOnlyHint: true } }],
])("%s is a read", (name, definition = {}) => {
  expect(specs([], [{ name, inputSchema: {}, ...definition }])[name]).toEqual({ effect: "read" });
});

test("the corpus gives targets, keys, refusals, new ids and hand-offs", () => {
  expect(
    specs([
      [call("refund_order", { user_id: 1, order_id: 2, idempotency_key: "k" }, "Error: too late"), say("No")],
      [
        call("create_ticket", { queue: "a" }, { id: 7 }),
        call("hand_off", { summary: "They want a person", team: "b" }),
      ],
    ]),
  ).toEqual({
    refund_order: {
      effect: "write",
      level: 4,
      target: ["order_id"],
      idempotencyKey: "idempotency_key",
      rejectedWhen: 'text.startsWith("Error")',
    },
    create_ticket: { effect: "write", creates: ["id"], rejectedWhen: 'text.startsWith("Error")' },
    hand_off: { effect: "write", terminal: true, ignore: ["summary"] },
  });
});

test("an error that may have come after the write is never taken for a refusal", () => {
  expect(specs([[call("book", {}, "Error: HTTP 502 from the gateway")]]).book).toEqual({ effect: "write" });
});

test.each([
  ["Bash", { command: "ls -la src/*.ts" }, "read"],
  ["Bash", { command: "cat a > b" }, "write"],
  ["Bash", { command: "ls; rm -r ." }, "write"],
  ["Bash", { command: "ls\nrm -r ." }, "write"],
  ["Bash", { command: "ls $(rm -r .)" }, "write"],
  ["Bash", { command: "lsblk-and-wipe" }, "write"],
  ["http", { method: "GET", url: "/a" }, "read"],
  ["http", { method: "DELETE", url: "/a" }, "write"],
])("the suggested variants take %s %j as a %s", (tool, args, effect) => {
  const text = withTools(NO_SEMANTICS, Object.entries(specs([[call(tool, args)]])));
  const rules = rulesIn(text);
  expect(ruleFor(rules, tool, new Facts({ tool, args: JSON.stringify(args) })).effect).toBe(effect);
});

test("an edit keeps comments, and leaves what an alias shares alone", () => {
  const text =
    "# Ours\ntools:\n  a: &w\n    effect: write # pays\n    target: [x]\n  b: *w\n  c: { effect: read }\n";
  const edited = withTools(text, [
    ["a", { effect: "write", level: 4 }],
    ["c", null],
    ["1.5", { effect: "read" }],
  ]);
  expect(edited).toMatch(/# Ours[\s\S]*# pays/);
  expect(parseSemantics(edited, "").spec.tools).toEqual({
    a: { effect: "write", level: 4 },
    b: { effect: "write", target: ["x"] },
    1.5: { effect: "read" },
  });
});

test("points out a path that no call has", () => {
  const [seen] = observe([[call("ship", { items: [{ sku: 1 }] })]]);
  expect(
    unmatchedPaths({ identity: ["items.*.sku", "items.0.sku", "itmes"], target: ["items.sku"] }, seen),
  ).toEqual(["itmes", "items.sku"]);
});

test.each([
  (method) => ({ url: "/orders/1", options: { method } }),
  (method) => ({ endpoint: "/orders/1", http_method: method }),
])("a tool that fetches is a read only for a GET, wherever it takes its method (%#)", (argsOf) => {
  const rules = rulesIn(JSON.stringify({ tools: specs([[call("fetch", argsOf("GET"))]]) }));
  const effect = (args) => ruleFor(rules, "fetch", new Facts({ args: JSON.stringify(args) })).effect;
  expect([argsOf("GET"), argsOf("DELETE"), {}].map(effect)).toEqual(["read", "write", "write"]);
});
