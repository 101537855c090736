import type { Piscina } from "piscina";

/** Each worker module, with its folder in `core`. The build makes an entry of each. */
export const WORKERS = {
  "compare-worker": "compare",
  "script-worker": "replay/interpreted",
  "store-worker": "review",
  "job-worker": "jobs",
} as const;

export type WorkerName = keyof typeof WORKERS;

/** Nearly all that a worker allocates dies within one run, so V8's larger default only costs memory. */
const YOUNG_MB = 24;
/** From 2 GiB up, V8 lets a heap grow fourfold between collections, and below that twofold. */
const OLD_MB = 2000;

export async function startPool(worker: WorkerName, options: Partial<Piscina["options"]>): Promise<Piscina> {
  const { Piscina } = await import("piscina");
  const path = import.meta.url.endsWith(".ts") ? `../${WORKERS[worker]}/${worker}.ts` : `./${worker}.js`;
  return new Piscina({
    filename: new URL(path, import.meta.url).href,
    recordTiming: false,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MB, maxOldGenerationSizeMb: OLD_MB },
    ...options,
  });
}
