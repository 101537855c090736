import { existsSync } from "node:fs";
import { InputError } from "../errors.ts";
import { Store } from "../store/store.ts";
import { workspaceAt } from "../workspace/workspace.ts";
import { Desk } from "./desk.ts";
import { routeTable } from "./route-table.ts";
import type { RouterOptions, RouteTable } from "./routing.ts";

export async function loadRoutes({ workspace: path, trustedRef }: RouterOptions): Promise<RouteTable> {
  const workspace = workspaceAt(path);
  if (!existsSync(workspace.dir)) throw new InputError(`${workspace.dir}: no such workspace`);
  using store = new Store(workspace);
  const desk = await Desk.open({ workspace, store, trustedRef }, new Date());
  return routeTable(desk.assessments, desk.situation);
}
