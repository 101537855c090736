import { expect, test } from "vitest";
import { call, user } from "../../fixtures/script.ts";
import { pairingOf, pairRuns, taskOf } from "./pairing.ts";
import { runOf } from "./testing/judge.ts";

const shape = (...args) =>
  pairRuns(...args).map((one) => `${one.case} ${one.baseline.length}/${one.candidate.length}`);
const named = (name, task = "t", scope = undefined) => ({ case: name, task, scope });
const bare = (task) => ({ task });

test("runs pair by case, whatever their order", () => {
  expect(shape([named("a"), named("b"), named("a")], [named("c"), named("a")])).toEqual([
    "a 2/1",
    "b 1/0",
    "c 0/1",
  ]);
});

test("a pairing counts the cases that have one side, also where the other has no runs", () => {
  const cases = pairRuns([named("a"), named("b")], [named("a"), named("c"), named("d")]);
  expect(pairingOf(cases)).toEqual({ cases: 4, paired: { case: 1 }, baselineOnly: 1, candidateOnly: 2 });
  expect(shape([named("a")], [])).toEqual(["a 1/0"]);
});

test("different scopes never pair, not even lone runs", () => {
  const [one, other] = [{ tenant: "x" }, { tenant: "y" }];
  expect(shape([named("a", "t", one)], [named("a", "t", other)])).toEqual(["a 1/0", "a 0/1"]);
  expect(pairRuns([named(undefined, "t", one)], [bare("t")])).toHaveLength(2);
});

test("runs with no case pair by their user messages, also with a named case that alone has them", () => {
  expect(shape([bare("x"), bare("y")], [bare("y"), bare("z")])).toEqual([
    "task-x 1/0",
    "task-y 1/1",
    "task-z 0/1",
  ]);
  expect(shape([named("a", "x"), named("b", "y"), named("c", "y")], [bare("x"), bare("y")])).toEqual([
    "a 1/1",
    "b 1/0",
    "c 1/0",
    "task-y 0/1",
  ]);
});

test("two lone runs pair, unless each names its own case", () => {
  expect(shape([bare("x")], [named("a", "y")])).toEqual(["a 1/1"]);
  expect(shape([named("a")], [named("b")])).toEqual(["a 1/0", "b 0/1"]);
});

test("cases pair by hand, and a name that is not there is refused", () => {
  expect(shape([named("a")], [named("b")], [{ baseline: "a", candidate: "b" }])).toEqual(["a 1/1"]);
  expect(() => shape([named("a")], [named("b")], [{ baseline: "a", candidate: "c" }])).toThrow('no case "c"');
});

test("a task is all the user's messages, and runs without any are not all one task", () => {
  expect(taskOf(runOf([user("a"), call("x", {})]))).toBe(taskOf(runOf([user("a")])));
  expect(taskOf(runOf([user("a"), user("b")]))).not.toBe(taskOf(runOf([user("a"), user("c")])));
  expect(taskOf(runOf([call("x", { n: 1 })]))).not.toBe(taskOf(runOf([call("x", { n: 2 })])));
});

test("a case says how it was paired", () => {
  const cases = pairRuns([named("a"), bare("x")], [named("a"), bare("x")]);
  expect(cases.map(({ pairedBy }) => pairedBy)).toEqual(["case", "messages"]);
});
