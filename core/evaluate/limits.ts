/** How far a candidate may fall behind its baseline, unless a gate is told otherwise. */
export const DEFAULT_LIMITS = { maxPassDrop: 0, maxCostIncrease: 0.15, maxErrorIncrease: 0 };
