import type { Source } from "../import/source.ts";
import type { Context } from "../jobs/task.ts";
import { recordOutcomes } from "./outcomes.ts";

export const QUALIFY_TASKS = {
  playbookOutcomes: ({ workspace, store }: Context, source: Source) =>
    recordOutcomes(workspace, store, source, new Date()),
};
