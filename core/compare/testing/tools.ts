import { expect } from "vitest";
import { call, say, user } from "../../../fixtures/script.ts";
import { rulesIn } from "../../semantics/semantics.ts";
import { judgeRuns, outline, runOf } from "./judge.ts";

export const rules = rulesIn(`
tools:
  look: { effect: read }
  transfer: { effect: write, identity: [], terminal: true }
  pay:
    effect: write
    target: [account]
    idempotencyKey: key
    rejectedWhen: text.startsWith("Error")
    unknownWhen: text == "lost"
  book: { effect: write, identity: [room, guests.*.name], ignore: [memo], unordered: [guests], target: [room] }
  tip: { effect: write, identity: [cents], target: [account] }
  typo: { effect: write, identity: [acount] }
  set: { effect: write, target: [id], idempotent: true }
  close: { effect: write, target: [record] }
  tag: { effect: write, target: [ids] }
  ping: { effect: write }
  open: { effect: write, creates: [id] }
  mail: { effect: write, prose: [body] }
  strict: { effect: write, rejectedWhen: result.code + 1 == 410 }
  http:
    variants:
      - { name: post, when: args.method == "POST", effect: write }
      - { name: other, effect: read }
`);

export const run = (steps, fields) => runOf([user("Hello"), ...steps, say("Done")], fields);
export const judged = (baseline, candidate) => judgeRuns(rules, [run(baseline)], [run(candidate)]);
export const check = (_name, baseline, candidate, expected) =>
  expect(outline(judged(baseline, candidate))).toBe(expected);

export const look = call("look", { id: 1 });
export const pay = (changes = {}, result = "ok") =>
  call("pay", { account: "a", cents: 5, key: "k", ...changes }, result);
export const set = (id, value, result = "ok") => call("set", { id, value }, result);
