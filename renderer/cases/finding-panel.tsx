import { Check, ChevronLeft, ChevronRight, X } from "lucide-react";
import type { ReactNode } from "react";
import { callsText, explain, KIND_LABELS } from "../../core/compare/explain.ts";
import type { CaseDetail } from "../../core/review/case-detail.ts";
import { type Decision, RULING_LABELS } from "../../core/review/rulings.ts";
import { DecideButtons } from "../decide/decide-buttons.tsx";
import { FieldChecks } from "../replay/field-checks.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Text } from "../ui/text.tsx";
import styles from "./cases.module.css";
import { IdentityCard } from "./identity-card.tsx";

export type Point = CaseDetail["findings" | "gaps"][number];

interface Props {
  id: string;
  detail: CaseDetail;
  at: number;
  onShow(at: number): void;
  /** Given where another trial has something to decide. */
  onOpenTrial?(): void;
  onDiff(): void;
  isStale: boolean;
}

/** The finding or gap in view: what it is, why it matters, and what was decided. */
export function FindingPanel({ id, detail, at, onShow, onOpenTrial, onDiff, isStale }: Props): ReactNode {
  const points: Point[] = [...detail.findings, ...detail.gaps];
  const point = points[at];
  const signals = detail.signals.length > 0 && (
    <p className={`muted ${styles.signals}`}>
      <strong>Also:</strong>{" "}
      <Text>{[...new Set(detail.signals.map((signal) => signal.detail))].slice(0, 12).join(" · ")}</Text>
    </p>
  );
  const fields = <FieldChecks fields={detail.candidate?.fields} />;
  if (!point) {
    return (
      <section className={styles.panel} data-tone="good" aria-label="Verdict">
        <h2>The candidate makes the same writes as the baseline.</h2>
        {fields}
        {signals}
      </section>
    );
  }
  const isGap = !("changes" in point);
  const { what, why } = isGap ? { what: point.detail, why: point.remedy } : explain(point);
  const next = points.findIndex((one, index) => index > at && one.item && !one.decision);
  return (
    <section
      className={styles.panel}
      data-tone={isGap ? "warn" : "bad"}
      aria-label={isGap ? "Gap" : "Finding"}
    >
      <div className="row wrap">
        <Badge tone={isGap ? "warn" : "bad"}>{KIND_LABELS[point.kind]}</Badge>
        {!isGap && point.unprecedented && <Badge tone="bad">No baseline trial made this write</Badge>}
        <span className="muted grow">
          {[
            at === 0 && !isGap && "First divergence",
            (point.baselineCall || point.candidateCall) && callsText(point),
          ]
            .filter(Boolean)
            .join(": ")}
        </span>
        {points.length > 1 && (
          <>
            <span className="muted number">
              {at + 1} of {points.length}
            </span>
            <Button
              small
              aria-label="Previous finding"
              whyNot={at === 0 && "This is the first."}
              onPress={() => onShow(at - 1)}
            >
              <ChevronLeft />
            </Button>
            <Button
              small
              aria-label="Next finding"
              whyNot={at === points.length - 1 && "This is the last."}
              onPress={() => onShow(at + 1)}
            >
              <ChevronRight />
            </Button>
          </>
        )}
      </div>
      <div>
        <h2 className="prose">
          <Text>{what}</Text>
        </h2>
        <p className="muted prose">
          <Text>{why}</Text>
        </p>
      </div>
      <IdentityCard key={at} point={point} />
      {fields}
      <div className="row wrap">
        {point.item && !isStale ? (
          <DecideButtons
            key={point.item}
            id={id}
            selector={{ items: [point.item] }}
            isGap={isGap}
            what={isGap ? "this gap" : "this finding"}
            about={<Text>{what}</Text>}
            initial={point.decision ?? point.earlier}
            canUndo={Boolean(point.decision)}
            onDecided={() => next > 0 && onShow(next)}
          />
        ) : (
          !point.item && <span className="muted">Shown only, since this baseline cannot serve as truth.</span>
        )}
        <p className="grow clip">
          {point.decision ? (
            <Decided decision={point.decision} />
          ) : (
            point.earlier && <Earlier decision={point.earlier} />
          )}
        </p>
        {onOpenTrial && next < 0 && point.decision && (
          <Button hint="It has more to decide (n)" onPress={onOpenTrial}>
            Next trial
          </Button>
        )}
        <Button hint="Arguments and results in full (d)" onPress={onDiff}>
          Full diff
        </Button>
      </div>
      {signals}
    </section>
  );
}

function Decided({ decision: { ruling, reason } }: { decision: Decision }): ReactNode {
  return (
    <>
      <Badge tone={ruling === "regression" ? "bad" : "good"}>
        {ruling === "regression" ? <X /> : <Check />}
        {RULING_LABELS[ruling]}
      </Badge>{" "}
      <Text>{reason}</Text>
    </>
  );
}

function Earlier({ decision: { ruling, reason } }: { decision: Decision }): ReactNode {
  return (
    <span className="muted">
      Last time: {RULING_LABELS[ruling]}. <Text>{reason}</Text>
    </span>
  );
}
