import { expect, test } from "vitest";
import { rulesIn } from "../../semantics/semantics.ts";
import { Playback } from "./playback.ts";

const TOOLS = `tools:
  get: { effect: read, ignore: [trace] }
  think: { effect: read, stub: noted }
  put: { effect: write, identity: [id], rejectedWhen: text == "Error" }`;
const rules = rulesIn(TOOLS);

const callOf = ([tool, args, result, isError]) => ({
  tool,
  args: JSON.stringify(args),
  result,
  isError,
  turn: 1,
  afterMessages: 0,
});
const runOf = (calls) => ({ messages: [], calls: calls.map(callOf) });

function play(recorded, asked, others = []) {
  const playback = new Playback(runOf(recorded), others.map(runOf), rules);
  return asked.map((one) => playback.answer(callOf(one))?.result);
}

const [GET, PUT] = [
  ["get", { id: 1 }],
  ["put", { id: 1 }],
];

test("identical calls replay in order, and only a read may reuse its last answer", () => {
  expect(
    play(
      [
        [...GET, "A"],
        [...GET, "B", true],
        [...GET, "C"],
      ],
      [GET, GET, GET, GET],
    ),
  ).toEqual(["A", "B", "C", "C"]);
  expect(
    play(
      [
        [...PUT, "timeout"],
        [...PUT, "ok"],
      ],
      [PUT, PUT, PUT],
    ),
  ).toEqual(["timeout", "ok", undefined]);
});

test("arguments decide the answer, apart from what the semantics leave out", () => {
  const recorded = [
    [...GET, "A"],
    ["put", { id: 1, note: "x" }, "ok"],
  ];
  expect(
    play(recorded, [
      ["get", { id: 2 }],
      ["get", { id: "1" }],
      ["put", { id: 2 }],
      ["other", {}],
    ]),
  ).toEqual(Array(4).fill(undefined));
  expect(
    play(recorded, [
      ["get", { trace: 9, id: 1 }],
      ["put", { note: "y", id: 1 }],
    ]),
  ).toEqual(["A", "ok"]);
});

test("a read is served only on the side of a write where it was recorded", () => {
  expect(
    play(
      [
        [...PUT, "ok"],
        [...GET, "after"],
      ],
      [GET, PUT, GET],
    ),
  ).toEqual([undefined, "ok", "after"]);
  expect(
    play(
      [
        [...GET, "before"],
        [...PUT, "ok"],
      ],
      [GET, PUT, GET],
    ),
  ).toEqual(["before", "ok", undefined]);
  expect(
    play(
      [
        [...GET, "before"],
        [...PUT, "Error"],
      ],
      [PUT, GET],
    ),
  ).toEqual(["Error", "before"]);
});

test("other trials lend only their reads from before any write", () => {
  const other = [
    ["get", { id: 2 }, "early"],
    ["put", { id: 9 }, "ok"],
    ["get", { id: 3 }, "late"],
  ];
  const asked = [["get", { id: 2 }], ["get", { id: 3 }], ["put", { id: 9 }], PUT, ["get", { id: 2 }]];
  expect(play([[...PUT, "ok"]], asked, [other])).toEqual(["early", undefined, undefined, "ok", undefined]);
});

test("a stub answers only what no recording does", () => {
  expect(
    play(
      [["think", { a: 1 }, "real"]],
      [
        ["think", { a: 2 }],
        ["think", { a: 1 }],
      ],
    ),
  ).toEqual(["noted", "real"]);
});
