export const MAX_RUN_BYTES = 64 * 1024 * 1024;
export const MAX_NESTING = 256;
export const MAX_CALLS = 50_000;
/** In all of a run's arguments. Each becomes a field of its own when writes are compared. */
export const MAX_ARGUMENT_VALUES = 1_000_000;
/** In one JSON document or line. Each takes many times its length in memory. */
export const MAX_VALUES = 5_000_000;
