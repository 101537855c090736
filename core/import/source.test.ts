import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { CALLS_PER_RUN, WRITERS } from "../../bench/large-traces.ts";
import { MAX_CALLS, MAX_RUN_BYTES } from "../limits.ts";
import { sizeOf } from "./bytes/files.ts";
import { type LineBlock, readBlocks, runsOf } from "./source.ts";
import { calling, refundRun, user } from "./testing/native.ts";
import { callsOf, fileOf, folderOf, jsonLines, read, readPath } from "./testing/read.ts";
import { otlp, refundTrace } from "./testing/spans.ts";

const RUNS = [refundRun(1), refundRun(2), refundRun(3)];
const LINES = RUNS.map((run) => JSON.stringify(run));
const pretty = (value: unknown) => JSON.stringify(value, null, 2);

describe("the layout of a file changes nothing", () => {
  test.each(
    Object.entries({
      "a byte-order mark": `\uFEFF${jsonLines(RUNS)}`,
      CRLF: LINES.join("\r\n"),
      "blank lines": `\n\n${LINES.join("\n \t\n")}\n\n`,
      "a list": JSON.stringify(RUNS),
      "a list with a run on each line": `[\n${LINES.join(",\n")}\n]`,
      "a pretty list with a mark and CRLF": `\uFEFF${pretty(RUNS).replaceAll("\n", "\r\n")}`,
      "pretty runs one after another": RUNS.map(pretty).join("\n"),
      "an envelope": pretty({ runs: RUNS }),
      gzip: gzipSync(`\uFEFF${jsonLines(RUNS)}`),
      "gzip in several members": Buffer.concat(RUNS.map((run) => gzipSync(jsonLines([run])))),
    }),
  )("%s", async (_, content) => {
    const plain = await read(jsonLines(RUNS));
    expect(plain.runs.map(callsOf)).toEqual([1, 2, 3].map((order) => [["refund", { order }, "ok"]]));
    expect(await read(content)).toEqual(plain);
  });
});

describe("a file with no run to give is refused, by name and cause", () => {
  test.each<[string, unknown, RegExp]>([
    ["empty", "", /^runs: the file is empty/],
    ["blank", "\r\n  \n", /^runs: the file holds no runs/],
    ["an empty list", "[]", /^runs: the file holds no runs/],
    ["UTF-16", Buffer.from(`\uFEFF${jsonLines(RUNS)}`, "utf16le"), /^runs, line 1: not valid UTF-8/],
    ["CSV", "case,tool\n1,refund\n", /^runs, line 1: not valid JSON.*"messages"/s],
    ["unknown", jsonLines([{ step: 1, did: "refund" }]), /unknown format: .*"step", "did".*"messages"/],
    ["cut off", LINES[0]?.slice(0, 70), /^runs, line 1: the JSON is cut off/],
    ["tool definitions", [{ name: "refund", inputSchema: {} }], /^runs: it lists tool definitions/],
    [
      "only HTTP spans",
      otlp([{ id: 1, name: "GET /", at: [0, 1] }]),
      /^runs: it is OTLP JSON, but holds no agent/,
    ],
  ])("%s", async (_, content, message) => {
    await expect(read(content)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });

  test("missing", async () => {
    await expect(readPath(join(folderOf({}), "none"))).rejects.toThrow("runs: no such file or folder");
  });

  test("a folder of other things", async () => {
    await expect(readPath(folderOf({ "README.md": "# Runs" }))).rejects.toThrow("runs: it holds no traces");
  });
});

describe("one bad run among many is reported, and the others are read", () => {
  const deep = `{"messages":[],"input":${"[".repeat(300)}${"]".repeat(300)}}`;
  const manyCalls = Array.from({ length: MAX_CALLS + 1 }, () => calling(["a", "0", "{}"]));

  test.each<[string, string | Buffer, string]>([
    ["cut off in a string", '{"case":"x","messages":[{"role":"us', "the JSON is cut off"],
    ["cut off after a bracket", '{"case":"x","messages":[', "the JSON is cut off"],
    ["not UTF-8", Buffer.from(JSON.stringify(refundRun(9)), "latin1"), "not valid UTF-8"],
    ["nested too deep", deep, "limit of 256 levels"],
    [
      "with arguments nested too deep",
      JSON.stringify({ messages: [calling(["a", "1", deep])] }),
      "limit of 256 levels",
    ],
    ["with too many calls", JSON.stringify({ messages: manyCalls }), "limit of 50,000 calls"],
    [
      "with too many values",
      JSON.stringify({ messages: [calling(["a", "1", { ids: Array(1_000_001).fill(0) }])] }),
      "limit of 1,000,000 values",
    ],
    [
      "with a result of too many values",
      JSON.stringify({ messages: [{ role: "tool", content: `[${"0,".repeat(5_000_001)}0]` }] }),
      "limit of 5,000,000 JSON values",
    ],
    ["with a misspelt status", '{"messages":[],"status":"done"}', 'status is "done"'],
    ["with an unknown role", '{"messages":[{"role":"robot"}]}', 'unknown role "robot"'],
    ["of another kind", '{"note":"hello"}', 'the keys "note"'],
  ])("%s", async (_, bad, cause) => {
    const digests = new Set<string>();
    for (const line of [1, 2, 4]) {
      const lines = [...LINES.slice(0, line - 1), bad, ...LINES.slice(line - 1)];
      const ending = Buffer.from(line === 2 ? "\r\n" : "\n");
      const { runs, unreadable } = await read(
        Buffer.concat(lines.flatMap((each) => [Buffer.from(each), ending])),
      );
      expect(runs.map((run) => run.case)).toEqual(RUNS.map((run) => run.case));
      expect(unreadable.map(({ problem }) => problem.split(": ")[0])).toEqual([`runs, line ${line}`]);
      expect(unreadable[0]?.problem).toContain(cause);
      digests.add(unreadable[0]?.digest as string);
    }
    expect(digests.size).toBe(1);
  });

  test("past the size limit, as a line and in a list", async () => {
    const giant = JSON.stringify({ messages: [user("x".repeat(MAX_RUN_BYTES + (3 << 20)))] });
    for (const content of [`${LINES[0]}\n${giant}\n${LINES[1]}`, `[${LINES[0]},\n${giant},\n${LINES[1]}]`]) {
      const { runs, unreadable } = await read(content);
      expect(runs.map((run) => run.case)).toEqual(["order-1", "order-2"]);
      expect(unreadable.map(({ problem }) => problem)).toEqual([
        "runs, line 2: larger than the limit of 64 MiB a run",
      ]);
    }
  });

  test("in a pretty list, by the line of the fault", async () => {
    const text = pretty(RUNS).replace('"case": "order-2",', '"case": "order-2"');
    const line = text.split("\n").findIndex((each) => each.includes("order-2")) + 2;
    const { runs, unreadable } = await read(text);
    expect(runs).toHaveLength(2);
    expect(unreadable[0]?.problem).toMatch(`runs, line ${line}: not valid JSON`);
  });

  test("a list that stops between two runs", async () => {
    const { runs, unreadable } = await read(`[${LINES.join(",")}`);
    expect(runs).toHaveLength(3);
    expect(unreadable[0]?.problem).toContain("cut off inside a list");
  });

  test("gzip that stops early", async () => {
    const { runs, unreadable } = await read(gzipSync(jsonLines(RUNS)).subarray(0, -4));
    expect(runs).toHaveLength(3);
    expect(unreadable[0]?.problem).toContain("gzip data is damaged or cut off");
  });

  test.each([1, 512, 3 << 20])(
    "gzip with %i zeros: as padding they are fine, but not with more behind",
    async (zeros) => {
      const padded = Buffer.concat([gzipSync(jsonLines(RUNS)), Buffer.alloc(zeros)]);
      expect(await read(padded)).toEqual(await read(jsonLines(RUNS)));
      const { unreadable } = await read(Buffer.concat([padded, gzipSync(jsonLines(RUNS))]));
      expect(unreadable[0]?.problem).toContain("gzip data is damaged or cut off");
    },
  );

  test("a broken line of spans is reported, and casts doubt on the runs beside it", async () => {
    const lines = [1, 2, 3].flatMap(refundTrace).map((span) => JSON.stringify(otlp([span])));
    const { runs, unreadable } = await read(lines.with(5, lines[5]?.slice(0, 90) as string).join("\n"));
    expect(unreadable.map(({ problem }) => problem)).toEqual(["runs, line 6: the JSON is cut off"]);
    expect(runs.map((run) => run.flaws !== undefined)).toEqual([false, true, false]);
  });
});

describe("a folder", () => {
  test("is read in order, whatever the formats, and one trace may cross its files", async () => {
    const [first, ...rest] = refundTrace(7);
    const path = folderOf({
      "b/deep/runs.jsonl.gz": gzipSync(jsonLines([refundRun(2)])),
      "a.log": jsonLines([refundRun(1)]),
      "spans-1.json": otlp(rest),
      "spans-2.json": otlp(first ? [first] : []),
      "README.md": "# Runs",
      "tools.yaml": "tools: {}",
      "tools.json": { tools: [{ name: "refund", inputSchema: {} }] },
      ".cache/junk.json": "{",
    });
    symlinkSync(path, join(path, "loop"));
    const { format, runs, unreadable } = await readPath(path);
    expect(unreadable).toEqual([]);
    expect(format).toBe("native; OTLP JSON, OpenTelemetry GenAI");
    expect(runs.map(callsOf)).toEqual([1, 2, 7].map((order) => [["refund", { order }, "ok"]]));
  });

  test("leaves out Inspect's index, but not runs that have its name", async () => {
    const path = folderOf({ "a/logs.json": { "first.eval": {} }, "b/logs.json": [refundRun(1)] });
    expect(await readPath(path)).toMatchObject({ runs: [{ case: "order-1" }], unreadable: [] });
  });

  test("of small files comes in few blocks, in order, around a file of lines", async () => {
    const files = Array.from({ length: 300 }, (_, order) => [
      `${String(order).padStart(3, "0")}.json`,
      order === 150 ? `\n${jsonLines([refundRun(order)])}` : refundRun(order),
    ]);
    const blocks = await Array.fromAsync(readBlocks({ path: folderOf(Object.fromEntries(files)) }));
    expect(blocks.length).toBeLessThan(6);
    expect(blocks.flatMap((block) => [...runsOf(block)])).toMatchObject(
      files.map((_, order) => ({ case: refundRun(order).case })),
    );
  });

  test("of small files that unzip to much is not held all at once", async () => {
    const zipped = gzipSync(JSON.stringify([refundRun(1, "x".repeat(2 << 20))]));
    const blocks = await Array.fromAsync(readBlocks({ path: folderOf({ "a.gz": zipped, "b.gz": zipped }) }));
    expect(Math.max(...blocks.map((block) => [...runsOf(block)].length))).toBe(1);
  });

  test("reports each trace-like file that cannot be read", async () => {
    const path = folderOf({
      "a.jsonl": jsonLines(RUNS),
      "b.json": "",
      "c.json": { step: 1 },
      "d.eval": "PK\x03\x04",
    });
    symlinkSync(join(path, "nowhere"), join(path, "e.json"));
    const { runs, unreadable } = await readPath(path);
    expect(runs).toHaveLength(3);
    expect(unreadable.map(({ problem }) => /\w\.\w+/.exec(problem)?.[0])).toEqual([
      "b.json",
      "c.json",
      "d.eval",
      "e.json",
    ]);
  });
});

describe("large files", () => {
  test("lines of runs come as blocks that another thread can take", async () => {
    const runs = Array.from({ length: 3000 }, (_, order) => refundRun(order, "x".repeat(1000)));
    const blocks = await Array.fromAsync(readBlocks({ path: fileOf(`${jsonLines(runs)}{`), name: "runs" }));
    const lineBlocks = blocks.filter((block): block is LineBlock => "lines" in block);
    expect(lineBlocks.length).toBeGreaterThan(3);
    const moved = lineBlocks.map((block) => structuredClone(block, { transfer: [block.lines.buffer] }));
    const entries = moved.flatMap((block) => [...runsOf(block)]);
    expect(entries.pop()).toMatchObject({ problem: "runs, line 3001: the JSON is cut off" });
    expect(entries).toMatchObject(runs.map((run) => ({ case: run.case })));
  });

  test.each([(text) => text, (text) => gzipSync(text)])(
    "lines of any length survive the cuts between chunks, plain or zipped (%#)",
    async (pack) => {
      const lengths = [10, 2_500_000, 10, 400_000, 700_000, 10, 1 << 20, 600_000, 600_000, 10];
      const runs = lengths.map((length, order) => refundRun(order, "é".repeat(length / 2)));
      const entries = [];
      for await (const block of readBlocks({ path: fileOf(pack(`${jsonLines(runs)}{`)), name: "runs" })) {
        const moved = "lines" in block ? structuredClone(block, { transfer: [block.lines.buffer] }) : block;
        entries.push(...runsOf(moved));
      }
      expect(entries.pop()).toMatchObject({ problem: "runs, line 11: the JSON is cut off" });
      expect(entries.map((run) => run.messages.at(-1).content.length * 2)).toEqual(lengths);
    },
  );

  test.each(Object.entries(WRITERS))("%s is read whole, with steady progress", async (_, write) => {
    const path = fileOf("");
    const written = await write(path, 18e6);
    const size = await sizeOf({ path });
    let [intact, bytesRead] = [0, 0];
    for await (const block of readBlocks({ path })) {
      expect(block.bytesRead - bytesRead).toSatisfy((step: number) => step >= 0 && step < size / 4);
      bytesRead = block.bytesRead;
      intact += [...runsOf(block)].filter(
        (run) => "calls" in run && !run.flaws && run.calls.length === CALLS_PER_RUN,
      ).length;
    }
    expect([intact, bytesRead]).toEqual([written, size]);
  });
});
