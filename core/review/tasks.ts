import { writeFile } from "node:fs/promises";
import type { Source } from "../import/source.ts";
import type { Context } from "../jobs/task.ts";
import { forgetComparison } from "../promote/stored/forget.ts";
import type { ReportFormat } from "../report/formats.ts";
import { renderReport } from "../report/render.ts";
import type { SideInput } from "../runs/side.ts";
import { type ComparisonRequest, pinComparison } from "../store/comparisons.ts";
import { prune } from "../store/prune.ts";
import { importSide } from "../store/sides.ts";
import { compareSides } from "./compare-sides.ts";
import { openPack, writePack } from "./pack.ts";
import { previewComparison } from "./preview.ts";

export const REVIEW_TASKS = {
  import: ({ store, onProgress }: Context, input: SideInput) => importSide(store, input, onProgress),
  preview: ({ store, onProgress }: Context, input: ComparisonRequest) =>
    previewComparison(store, input, onProgress),
  compare: ({ store, onProgress }: Context, input: ComparisonRequest) =>
    compareSides(store, input, new Date(), onProgress),
  open: ({ store, onProgress }: Context, input: Source) => openPack(store, input, new Date(), onProgress),
  async pack({ store, onProgress }: Context, input: { id: string; path: string }) {
    using comparison = pinComparison(store, input.id);
    await writePack(store, comparison, input.path, onProgress);
  },
  async report({ store }: Context, input: { id: string; path: string; format: ReportFormat }) {
    using comparison = pinComparison(store, input.id);
    await writeFile(input.path, renderReport(store, comparison, input.format));
  },
  forget: (site: Context, input: { id: string }) => forgetComparison(site, input.id),
  prune: ({ store }: Context, _input: null) => prune(store),
};
