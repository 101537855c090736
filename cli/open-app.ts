import { once } from "node:events";
import type { Workspace } from "../core/workspace/workspace.ts";
import { runDesktop } from "./desktop.ts";
import { untilStopped } from "./until-stopped.ts";

export interface ServeOptions {
  port?: number;
  json?: boolean;
}

/** Opens the desktop app, or serves the same app where there can be none. Resolves when it has closed. */
export async function openApp(workspace: Workspace): Promise<void> {
  const obstacle = await untilStopped((stop) => runDesktop(workspace, stop));
  if (!obstacle) return;
  console.error(`The desktop app cannot open (${obstacle}), so the same app is served for your browser.`);
  await serveUntilStopped(workspace);
}

export async function serveUntilStopped(workspace: Workspace, options: ServeOptions = {}): Promise<void> {
  // Loaded late: under Electron this process needs neither.
  const [{ createApp }, { serve }] = await Promise.all([import("../core/api/app.ts"), import("./host.ts")]);
  await untilStopped(async (stop) => {
    const app = createApp({ workspace });
    try {
      const { url, close } = await serve({ app, port: options.port });
      console.log(options.json ? JSON.stringify({ url }) : `Open ${url} (Ctrl+C stops it)`);
      if (!stop.aborted) await once(stop, "abort");
      await close();
    } finally {
      await app.close();
    }
  });
}
