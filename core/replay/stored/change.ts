import type { Counts } from "../../compare/result.ts";
import { InputError } from "../../errors.ts";
import { loadComparison } from "../../store/comparisons.ts";
import type { Store } from "../../store/store.ts";
import { contextDifferences } from "../snapshot.ts";
import { loadPlan, type Replay } from "./replays.ts";

/** From one finished replay to another: the change in pass rate, or else why there is none to show. */
export type Change = { passRate: [before: number, after: number] } | { differs: string[] };

export function changeBetween(store: Store, before: Replay, after: Replay): Change {
  const scored = ({ id, snapshot, comparison }: Replay) => {
    if (!snapshot || !comparison) throw new InputError(`replay ${id} has not finished`);
    return { snapshot, counts: loadComparison(store, comparison).summary.counts };
  };
  const [old, now] = [scored(before), scored(after)];
  const differs = contextDifferences(old.snapshot, now.snapshot);
  const isConfined = ({ id }: Replay): boolean => !loadPlan(store, id).unconfined;
  if (isConfined(before) !== isConfined(after)) differs.push("whether the program was confined");
  const rate = ({ pass, hold, unverifiable }: Counts): number => pass / (pass + hold + unverifiable);
  return differs.length > 0 ? { differs } : { passRate: [rate(old.counts), rate(now.counts)] };
}
