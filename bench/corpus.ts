import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../core/json/exact.ts";
import { seeded } from "../fixtures/random.ts";
import { call, jsonLines, nativeRun, type Step, say, user } from "../fixtures/script.ts";

// Made-up travel support conversations, shaped like real ones: about 16 kB, 26 messages and 6 calls a run,
// with a long shared system prompt and JSON results. No two runs are alike, and about half the pairs hold.

export const TOOLS = `tools:
  get_traveller: { effect: read }
  get_trip: { effect: read }
  search_trains: { effect: read }
  change_trip: { effect: write, target: [trip_id], rejectedWhen: 'text.startsWith("Error")' }
  cancel_trip: { effect: write, target: [trip_id], rejectedWhen: 'text.startsWith("Error")' }
`;

const WORDS =
  `the a to of and your you is for with can please trip ticket train seat return class fare change cancel refund
  card voucher station morning evening would like need confirm details booking before after policy luggage
  insurance passenger date total price available option thank help sorry must only when within hours`.split(
    /\s+/,
  );

export interface Corpus {
  baseline: string;
  candidate: string;
  tools: string;
}

export function writeCorpus(dir: string, pairs: number, seed: number): Corpus {
  mkdirSync(dir, { recursive: true });
  const [baseline, candidate, tools] = [
    join(dir, "baseline.jsonl"),
    join(dir, "candidate.jsonl"),
    join(dir, "tools.yaml"),
  ];
  const [baselineFile, candidateFile] = [openSync(baseline, "w"), openSync(candidate, "w")];
  for (const pair of generatePairs(pairs, seed)) {
    writeSync(baselineFile, jsonLines([pair.baseline]));
    writeSync(candidateFile, jsonLines([pair.candidate]));
  }
  closeSync(baselineFile);
  closeSync(candidateFile);
  writeFileSync(tools, TOOLS);
  return { baseline, candidate, tools };
}

function* generatePairs(
  pairs: number,
  seed: number,
): Generator<Record<"baseline" | "candidate", JsonObject>> {
  const random = seeded(seed);
  const below = (limit: number): number => Math.floor(random() * limit);
  const times = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);
  const code = (): string => (36 ** 5 + below(35 * 36 ** 5)).toString(36).toUpperCase();
  const sentence = (): string => `${times(6 + below(12), () => WORDS[below(WORDS.length)]).join(" ")}.`;
  const prose = (sentences: number): string =>
    times(sentences, sentence).join(random() < 0.5 ? "\n\n- " : " ");
  const leg = (): JsonObject => ({ train: code(), date: `2027-03-${10 + below(19)}` });
  const pricedLeg = (): JsonObject => ({
    ...leg(),
    from: code(),
    to: code(),
    fares: { first: below(400), second: below(200) },
  });
  const person = (): JsonObject => ({
    first_name: code(),
    last_name: code(),
    born: `19${50 + below(50)}-04-12`,
  });
  const trip = (id: string): JsonObject => ({
    trip_id: id,
    class: "second",
    legs: times(3 + below(3), pricedLeg),
    passengers: times(1 + below(3), person),
    payments: times(2, () => ({ payment_id: `card_${code()}`, amount: below(900) })),
    insured: random() < 0.5,
  });
  const system = prose(92);

  for (let index = 0; index < pairs; index++) {
    const [traveller, trips] = [code(), times(1 + below(4), code)];
    const reads = [
      call("get_traveller", { traveller_id: traveller }, { ...person(), trips, saved: times(8, person) }),
      ...trips.map((id) => call("get_trip", { trip_id: id }, trip(id))),
    ];
    const write = (id: string): Step =>
      random() < 0.4
        ? call("cancel_trip", { trip_id: id }, trip(id))
        : call(
            "change_trip",
            { trip_id: id, class: "first", legs: times(2, leg), payment_id: code() },
            trip(id),
          );
    const writes = trips.slice(0, below(3)).map(write);
    const talk = (): Step[] => [say(prose(2 + below(8))), user(prose(1 + below(3)))];
    const search = (): Step => call("search_trains", leg(), times(4 + below(8), pricedLeg));
    const run = (own: Step[], model: string): JsonObject => {
      const steps = [
        user(prose(2)),
        ...talk(),
        ...reads,
        ...talk(),
        ...times(below(4), search),
        ...talk(),
        ...talk(),
      ];
      return nativeRun([...steps, ...own, ...talk(), ...talk()], { case: `trip-${index}`, model, system });
    };
    const changed = [...writes.slice(below(2)), ...trips.slice(0, below(2)).map(write)];
    yield { baseline: run(writes, "current"), candidate: run(random() < 0.8 ? changed : writes, "next") };
  }
}
