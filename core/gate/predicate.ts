/** One condition of a gate, as measured. Promotion, regression and qualification gates are all lists of these. */
export interface Predicate {
  /** Stable, for scripts and addresses. */
  id: string;
  label: string;
  met: boolean;
  /** Null where there is nothing to measure, which never meets a threshold. */
  measured: number | null;
  bound: "at-least" | "at-most";
  threshold: number;
  /** A rate is a fraction, shown as a percentage. A flag is 1 or 0. */
  unit: "count" | "rate" | "flag";
  /** One sentence on what would meet it. Only where it is not met. */
  missing?: string;
  /** What a reader should know besides the number. */
  note?: string;
  /** The keys of the cases behind the measured value. */
  cases?: string[];
}

export interface Gate {
  passed: boolean;
  predicates: Predicate[];
}

export interface Measure extends Pick<Predicate, "id" | "label" | "note" | "cases"> {
  /** Default: a count. */
  unit?: "count" | "rate";
  /** Default: how far the value is from the threshold. */
  missing?: string;
}

/** Exactly at a limit passes, whatever rounding did to it. */
const TOLERANCE = 1e-9;

export function atLeast(measured: number | null, threshold: number, measure: Measure): Predicate {
  return predicate(measured, "at-least", threshold, measure);
}

export function atMost(measured: number | null, threshold: number, measure: Measure): Predicate {
  return predicate(measured, "at-most", threshold, measure);
}

export function holds(isTrue: boolean, measure: Omit<Measure, "unit"> & { missing: string }): Predicate {
  return { ...atLeast(Number(isTrue), 1, measure), unit: "flag" };
}

/** A gate that asks nothing has shown nothing, so it does not pass. */
export function gateOf(predicates: Predicate[]): Gate {
  return { passed: predicates.length > 0 && predicates.every(({ met }) => met), predicates };
}

/** Null for none of none. */
export function rateOf(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

function predicate(
  value: number | null,
  bound: Predicate["bound"],
  threshold: number,
  { missing, unit = "count", ...about }: Measure,
): Predicate {
  const measured = value !== null && Number.isFinite(value) ? value : null;
  const shortfall = measured === null ? Infinity : (threshold - measured) * (bound === "at-least" ? 1 : -1);
  const result = { ...about, met: shortfall <= TOLERANCE, measured, bound, threshold, unit };
  if (result.met) return result;
  const distance = `${amountText(shortfall, unit)} ${bound === "at-least" ? "short" : "over the limit"}.`;
  return { ...result, missing: missing ?? (measured === null ? "Nothing has been measured." : distance) };
}

type Measured = Pick<Predicate, "measured" | "bound" | "threshold" | "unit">;

export function measuredText({ measured, unit }: Measured): string {
  return measured === null ? "no data" : amountText(measured, unit);
}

export function thresholdText({ bound, threshold, unit }: Measured): string {
  const amount = amountText(threshold, unit);
  if (unit === "flag" || (bound === "at-most" && threshold === 0)) return amount;
  return `${bound === "at-least" ? "≥" : "≤"} ${amount}`;
}

function amountText(amount: number, unit: Predicate["unit"]): string {
  if (unit === "flag") return amount ? "yes" : "no";
  return unit === "rate" ? `${Number((amount * 100).toFixed(2))}%` : String(Number(amount.toFixed(2)));
}
