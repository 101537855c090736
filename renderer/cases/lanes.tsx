import { useVirtualizer } from "@tanstack/react-virtual";
import { UnfoldVertical } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { KIND_LABELS } from "../../core/compare/explain.ts";
import { SIDES, type SideName } from "../../core/compare/result.ts";
import type { CaseDetail, RunFacts } from "../../core/review/case-detail.ts";
import type { LaneRow, Step } from "../../core/review/lanes.ts";
import { plural } from "../../core/words.ts";
import { useCommands } from "../shell/commands.ts";
import { Text } from "../ui/text.tsx";
import cases from "./cases.module.css";
import type { Diffed } from "./diff-dialog.tsx";
import type { Point } from "./finding-panel.tsx";
import { fold } from "./folds.ts";
import styles from "./lanes.module.css";
import { type Mark, StepCell } from "./step-cell.tsx";

const [ROW, FOLD] = [50, 28];

interface Props {
  detail: CaseDetail;
  point?: Point;
  onOpen(diffed: Diffed): void;
}

export function Lanes({ detail, point, onOpen }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const [isTalkHidden, setTalkHidden] = useState(false);
  const lanes = useMemo(
    () => ({ baseline: laneOf(detail, "baseline"), candidate: laneOf(detail, "candidate") }),
    [detail],
  );
  const shown = useMemo(() => {
    const rows = isTalkHidden
      ? detail.rows.filter((row) => (row.baseline ?? row.candidate)?.type === "call")
      : detail.rows;
    const isKept = (row: LaneRow): boolean =>
      SIDES.some((side) => {
        const step = row[side];
        return step?.type === "call" && (step.effect === "write" || lanes[side].marks.has(step.number));
      });
    return fold(rows, isKept, opened);
  }, [detail, lanes, opened, isTalkHidden]);
  useCommands([
    { name: "Unfold every step", key: "e", run: () => setOpened(new Set(detail.rows.keys())) },
    {
      name: `${isTalkHidden ? "Show" : "Hide"} the conversation`,
      key: "c",
      run: () => setTalkHidden(!isTalkHidden),
    },
  ]);

  const getItemKey = useMemo(
    () => (index: number) => `${shown[index]?.at} ${"row" in (shown[index] ?? {})}`,
    [shown],
  );
  const list = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    getItemKey,
    estimateSize: (index) => ("row" in (shown[index] ?? {}) ? ROW : FOLD),
    overscan: 4,
  });
  const isCurrent = (side: SideName, step?: Step): boolean =>
    step?.type === "call" && step.number === point?.[`${side}Call`];
  const side = point?.candidateCall ? "candidate" : "baseline";
  // biome-ignore lint/correctness/useExhaustiveDependencies: opening a fold or deciding must not move the view
  useEffect(() => {
    const target = shown.findIndex((one) => "row" in one && isCurrent(side, one.row[side]));
    if (target >= 0) list.scrollToIndex(target, { align: "center" });
  }, [point?.baselineCall, point?.candidateCall, isTalkHidden]);

  const open = ({ baseline, candidate }: LaneRow): void => {
    const part = (baseline ?? candidate)?.type === "call" ? "arguments" : "message";
    onOpen({ part, baseline: baseline?.number, candidate: candidate?.number });
  };
  return (
    <section className={styles.lanes} aria-label="Both runs, step by step">
      <div className={styles.heads}>
        <LaneHead name="Baseline" facts={detail.baseline} of={detail.baselineTrials} />
        <LaneHead name="Candidate" facts={detail.candidate} of={1} />
      </div>
      <div ref={scroller} className={cases.scroller}>
        <ol className={cases.virtual} style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, key, start, size }) => {
            const one = shown[index];
            if (!one) return null;
            return (
              <li key={key} style={{ top: start, height: size }}>
                {"row" in one ? (
                  <button type="button" className={styles.row} onClick={() => open(one.row)}>
                    {SIDES.map((side) => {
                      const step = one.row[side];
                      const call = step?.type === "call" ? step : undefined;
                      const { marks, turns } = lanes[side];
                      return (
                        <StepCell
                          key={side}
                          side={side}
                          step={step}
                          same={one.row.same}
                          mark={call && marks.get(call.number)}
                          isCurrent={isCurrent(side, step)}
                          together={call && turns.get(`${call.turn} ${call.agent}`)}
                        />
                      );
                    })}
                  </button>
                ) : (
                  <button
                    type="button"
                    className={styles.fold}
                    onClick={() => setOpened(new Set(opened).add(one.at))}
                  >
                    <UnfoldVertical />
                    {plural(one.folded, "identical step")}
                  </button>
                )}
              </li>
            );
          })}
        </ol>
      </div>
    </section>
  );
}

/** One side's marked calls, and how many calls each of its turns has. */
function laneOf(
  { findings, gaps, rows }: CaseDetail,
  side: SideName,
): { marks: Map<number, Mark>; turns: Map<string, number> } {
  const marks = new Map<number, Mark>();
  for (const point of [...findings, ...gaps]) {
    const call = point[`${side}Call`];
    if (!call) continue;
    const mark = marks.get(call) ?? { tone: "changes" in point ? "bad" : "warn", labels: [] };
    // The label goes on the candidate's call, unless the baseline's is the only one.
    if (side === "candidate" || !point.candidateCall) mark.labels.push(KIND_LABELS[point.kind]);
    marks.set(call, mark);
  }
  const turns = new Map<string, number>();
  for (const { [side]: step } of rows) {
    if (step?.type === "call")
      turns.set(`${step.turn} ${step.agent}`, (turns.get(`${step.turn} ${step.agent}`) ?? 0) + 1);
  }
  return { marks, turns };
}

function LaneHead({ name, facts, of }: { name: string; facts?: RunFacts; of: number }): ReactNode {
  const parts = facts && [
    facts.model,
    of > 1 && `nearest of ${of} trials`,
    plural(facts.calls, "call"),
    facts.status !== "completed" && facts.status,
    ...facts.scores.slice(0, 2).map((score) => `${score.name} ${score.value}`),
  ];
  return (
    <p className="clip">
      <strong>{name}</strong>{" "}
      <span className="muted">
        <Text>{parts?.filter(Boolean).join(" · ") ?? "no run"}</Text>
      </span>
    </p>
  );
}
