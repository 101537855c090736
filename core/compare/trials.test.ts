import { describe, expect, test } from "vitest";
import { call, say, user } from "../../fixtures/script.ts";
import { judgeRuns, outline, runOf } from "./testing/judge.ts";
import { look, pay, rules, run, set } from "./testing/tools.ts";

describe("trials", () => {
  const [idle, five, six] = [run([look]), run([pay()]), run([pay({ cents: 6 })])];
  test.each([
    ["a pass against any", [five, six], [six], "pass"],
    [
      "but not against one that is not truth",
      [five, run([pay({ cents: 6 })], { feedback: "negative" })],
      [six],
      "hold: changed 1/1",
    ],
    ["else the fewest findings", [run([set(1, 1), pay()]), five], [six], "hold: changed 1/1"],
    ["writing nothing", [idle, five], [idle], "unverifiable: idle"],
    ["the worst candidate run", [five], [five, six, five], "hold: changed 1/1"],
    ["no baseline", [], [five], "unverifiable: no-baseline"],
    ["no candidate", [five], [], "unverifiable: no-candidate"],
  ])("%s", (_name, baseline, candidate, expected) => {
    expect(outline(judgeRuns(rules, baseline, candidate))).toBe(expected);
  });
});

test("baseline trials that act alike count once toward the limit on a case", () => {
  const trials = (idOf) =>
    Array.from({ length: 1001 }, (_, at) =>
      runOf([user("Go"), call("ping", { id: idOf(at) }), say(`Done ${at}`)], { trial: at }),
    );
  const [alike, different] = [trials(() => 1), trials((at) => at)];
  const judged = judgeRuns(rules, alike, different);
  expect([judged.verdict, judged.trials.filter(({ verdict }) => verdict === "pass").length]).toEqual([
    "hold",
    1,
  ]);
  expect(() => judgeRuns(rules, different, alike)).toThrow("limit of 1,000,000 pairs");
});

describe.each([
  ["user messages", (order) => [[user(`Refund ${order}`)], {}]],
  ["input", (order) => [[user("Go")], { input: { order } }]],
  ["system prompt", (order) => [[user("Go")], { system: `Ticket ${order}` }]],
])("runs of one case that differ in their %s", (_, given) => {
  const job = (order, paid, labels) => {
    const [opening, fields] = given(order);
    return runOf([...opening, call("ping", { order: paid }), say("Done")], { ...fields, ...labels });
  };
  test("are different tasks, so one cannot pass by the other's writes", () => {
    expect(judgeRuns(rules, [job(1, 1), job(2, 2)], [job(2, 2), job(1, 1)]).verdict).toBe("pass");
    for (const labels of [{}, { trial: 0 }]) {
      const swapped = judgeRuns(rules, [job(1, 1, labels), job(2, 2, labels)], [job(1, 2), job(2, 1)]);
      expect(outline(swapped)).toBe("unverifiable: other-task");
    }
    const wrong = job(2, 2, { feedback: "negative" });
    expect(judgeRuns(rules, [job(1, 1), wrong], [job(2, 1)]).verdict).toBe("unverifiable");
  });
  test("are trials if they are labelled so", () => {
    const trials = [job(1, 1, { trial: 1 }), job(2, 2, { trial: 2 })];
    expect(judgeRuns(rules, trials, [job(2, 1)]).verdict).toBe("pass");
  });
});

test("a candidate that was given only some of a case's tasks does not pass it", () => {
  const job = (order, labels) =>
    runOf([user(`Refund ${order}`), call("ping", { order }), say("Done")], labels);
  expect(outline(judgeRuns(rules, [job(1), job(2)], [job(1), job(1)]))).toBe("unverifiable: other-task");
  expect(outline(judgeRuns(rules, [job(1, { trial: 1 }), job(2, { trial: 2 })], [job(1)]))).toBe("pass");
});

describe("among a case's runs", () => {
  const ping = (order) => call("ping", { order });
  test("any of those with the candidate's own task will do", () => {
    const job = (task, order) => runOf([user(task), ping(order), say("Done")]);
    const baseline = [job("a", 1), job("a", 2), job("b", 3)];
    expect(judgeRuns(rules, baseline, [job("a", 2), job("b", 3)]).verdict).toBe("pass");
  });

  test("a trial in other words does not excuse a write before consent", () => {
    const waiting = runOf([user("Pay"), say("Sure?"), user("Yes"), ping(1), say("Done")], { trial: 1 });
    const other = runOf([user("Pay now"), ping(1), say("Done")], { trial: 2 });
    const hasty = runOf([user("Pay"), ping(1), say("Sure?"), user("Yes"), say("Done")]);
    expect(outline(judgeRuns(rules, [waiting, other], [hasty]))).toBe("hold: premature 1/1");
  });
});
