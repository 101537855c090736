import { dirname } from "node:path";
import { demoWorkspace, workspaceAt } from "../../core/workspace/workspace.ts";
import { openApp, serveUntilStopped } from "../open-app.ts";
import { type GlobalOptions, workspaceToFill } from "../options.ts";
import { print } from "../output.ts";

export function open(options: GlobalOptions): Promise<void> {
  return openApp(workspaceToFill(options));
}

export function serve(options: GlobalOptions & { port?: number }): Promise<void> {
  return serveUntilStopped(workspaceToFill(options), options);
}

export async function demo(options: GlobalOptions & { open: boolean }): Promise<void> {
  const [{ buildDemo }, { Store }] = await Promise.all([
    import("../../fixtures/demo/build.ts"),
    import("../../core/store/store.ts"),
  ]);
  const workspace = options.workspace === undefined ? demoWorkspace() : workspaceAt(options.workspace);
  {
    using store = new Store(workspace);
    const built = await buildDemo(workspace, store, new Date());
    print(options, { workspace: workspace.dir, ...built }, () => [
      `The demo is in ${dirname(workspace.dir)}`,
    ]);
  }
  if (options.open) await openApp(workspace);
}
