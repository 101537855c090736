const BYTES_PER_BATCH = 1 << 20;

/** Cuts items into tasks of at most `count`, or fewer where they are large. An item is drawn only as it is needed. */
export function* inBatches<T>(
  items: Iterable<T>,
  count: number,
  bytesOf: (item: T) => number,
): Generator<T[], undefined> {
  let batch: T[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += bytesOf(item);
    if (batch.length < count && bytes < BYTES_PER_BATCH) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}
