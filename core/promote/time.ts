export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How far another machine's clock may be ahead of this one's. */
export const SKEW = 5 * MINUTE;

export function isoOf(time: number): string {
  return new Date(time).toISOString();
}

/** For a tick that runs again and again, so that it does not make a comparison of every few live runs. */
export const GATHER = 5 * MINUTE;
/** A trace is taken as whole once no span has come for this long. */
export const QUIET = 30_000;
