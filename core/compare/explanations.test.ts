import { expect, test } from "vitest";
import { call, say, user } from "../../fixtures/script.ts";
import { rulesIn } from "../semantics/semantics.ts";
import { KEY_PATH } from "./result.ts";
import { judgeRuns, outline, runOf } from "./testing/judge.ts";

// The verdict is not all that a reviewer relies on: it must point at the right calls, fields and tools.

const rules = rulesIn(`
tools:
  look: { effect: read }
  search: { effect: read, ignore: [page] }
  find: { effect: read, identity: [id] }
  pay: { effect: write, target: [account], idempotencyKey: key, unknownWhen: text == "lost" }
  tip: { effect: write, identity: [cents], idempotencyKey: key, unknownWhen: text == "lost" }
  set: { effect: write, target: [id] }
  ping: { effect: write }
  http:
    variants:
      - { name: get, when: args.method == "GET", effect: read }
`);

const run = (...steps) => runOf([user("Hello"), ...steps, say("Done")]);
const trial = (baseline, candidate) => judgeRuns(rules, [baseline].flat(), [candidate]).trials[0];
const signals = (baseline, candidate) => trial(baseline, candidate).signals.map(({ kind }) => kind);
const pay = (changes = {}, result = "ok") =>
  call("pay", { account: "a", cents: 5, key: "k", ...changes }, result);
const set = (id, value) => call("set", { id, value });

test("a read is the same if what its rule keeps is the same", () => {
  const differs = (tool, old, now) => signals(run(call(tool, old)), run(call(tool, now))).length > 0;
  expect(differs("look", '{"a":1,"b":2}', '{"b":2, "a":1.0}')).toBe(false);
  expect(differs("look", '{"a":', '{"b":')).toBe(true);
  expect(differs("search", { text: "a", page: 1 }, { text: "a", page: 2 })).toBe(false);
  expect(differs("find", { id: 1, verbose: true }, { id: 1 })).toBe(false);
});

test("only writes that moved without a finding are called independent", () => {
  expect(signals(run(set(1, 1), set(2, 1), set(3, 1)), run(set(2, 1), set(1, 1), set(3, 2)))).toEqual([
    "independent-order",
  ]);
  expect(signals(run(set(1, 1), set(1, 2)), run(set(1, 2), set(1, 1)))).toEqual([]);
});

test("a finding lists the fields that differ, or else the key that is at fault", () => {
  const paths = (baseline, candidate) =>
    trial(baseline, candidate).findings.map(({ changes }) => changes.map(({ path }) => path));
  expect(paths(run(pay()), run(pay({ cents: 6 })))).toEqual([["cents"]]);
  expect(paths(run(pay()), run(pay({ key: undefined })))).toEqual([[KEY_PATH]]);
  expect(paths(run(pay()), run(pay({}, "lost"), pay({ key: "new" })))).toEqual([["account", "cents"]]);
  expect(paths(run(call("ping", {})), run(call("ping", {}), call("ping", {})))).toEqual([[]]);
});

test("of writes that are equally near, the earliest is paired", () => {
  const ping = (n) => call("ping", { a: n, b: n });
  expect(outline(judgeRuns(rules, [run(ping(1), ping(2))], [run(ping(3))]))).toBe(
    "hold: omitted 2/-, changed 1/1",
  );
});

test.each([0, 1])("the trial with the fewest findings is shown, at place %i", (place) => {
  const trials = [run(set(1, 1), set(2, 1), pay())].toSpliced(place, 0, run(pay()));
  const result = trial(trials, run(pay({ cents: 6 })));
  expect([result.baseline.index, result.findings.length]).toEqual([place, 1]);
});

test("the trial that is shown does not depend on the order of lines", () => {
  const [one, other] = [run(pay({ cents: 1 })), run(pay({ cents: 2 }))];
  expect(trial([one, other], run(pay())).findings).toEqual(trial([other, one], run(pay())).findings);
});

test("an argument that only a retry sends is a gap", () => {
  const tip = (more, result) => call("tip", { cents: 5, key: "k", ...more }, result);
  const result = trial(run(tip({}, "ok")), run(tip({}, "lost"), tip({ to: "b" }, "ok")));
  expect(result.gaps).toMatchObject([{ kind: "outside-identity", tool: "tip" }]);
});

test("of several unreviewed tools, those whose calls differ or are incomplete are named", () => {
  const named = (old, now) => trial(run(...old), run(...now)).gaps.map(({ tool }) => tool);
  const [same, cut] = [call("same", {}), call("http", '{"a":')];
  expect(named([call("a", { n: 1 }), same, cut], [call("a", { n: 2 }), same, cut])).toEqual(["a", "http"]);
});

test.each(["ping", "unreviewed"])("calls to %s on different servers are a gap", (tool) => {
  const on = (server) => {
    const whole = run(call(tool, {}));
    return { ...whole, calls: whole.calls.map((one) => ({ ...one, server })) };
  };
  expect(trial(on("test"), on("live")).verdict).toBe("unverifiable");
  expect(trial(on("live"), on("live")).verdict).toBe("pass");
  expect(trial(on(undefined), on("live")).verdict).toBe("pass");
});

test("of trials with as many findings, the one with the fewest gaps is shown", () => {
  for (const cents of [1, 2, 3]) {
    const trials = [
      run(pay({ cents }), call("a", {})),
      run(pay({ cents: 2 })),
      run(call("b", {}), pay({ cents })),
    ];
    expect(trial(trials, run(pay())).gaps).toEqual([]);
  }
});

test("a broken retry that changes a field shows that field", () => {
  const result = trial(run(pay({}, "lost"), pay()), run(pay({}, "lost"), pay({ cents: 6 })));
  expect(result.findings).toMatchObject([{ cause: "broken-retry", changes: [{ path: "cents" }] }]);
});
