import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { InputError, messageOf } from "../../core/errors.ts";
import { advance } from "../../core/promote/advance.ts";
import type { Site } from "../../core/promote/desk.ts";
import { flagFile } from "../../core/promote/publish.ts";
import { receiver } from "../../core/promote/shadow/receiver.ts";
import { WatchedFolder } from "../../core/promote/shadow/watch.ts";
import { tick } from "../../core/promote/tick.ts";
import { tickLines, transitionLines } from "../../core/promote/wording.ts";
import { writeAtomically } from "../../core/workspace/atomic.ts";
import { readText } from "../../core/workspace/files.ts";
import { PRIVATE } from "../../core/workspace/workspace.ts";
import { newSecret } from "../guard.ts";
import { serve } from "../host.ts";
import { print, warn } from "../output.ts";
import { arrivalLines } from "../text/rollout.ts";
import { untilStopped } from "../until-stopped.ts";
import type { TrustOptions } from "./audit.ts";
import { openSite } from "./site.ts";

interface ListenOptions extends TrustOptions, Record<"port" | "every" | "quiet" | "gather", number> {
  watch?: string;
}

const SHORTEST_TOKEN = 16;

export async function listen(options: ListenOptions): Promise<void> {
  using site = openSite(options);
  const folder = options.watch === undefined ? undefined : new WatchedFolder(site, options.watch);
  await folder?.look();
  const { token, tokenFile } = tokenOf(site);
  const say = (value: object, lines: string[]): void =>
    void (lines.length > 0 && print(options, value, () => lines));

  await untilStopped(async (signal) => {
    const host = await serve({ app: receiver(site), port: options.port, token });
    const url = new URL(host.url).origin;
    say({ url, tokenFile, flagFile: flagFile(site.workspace) }, [
      `Listening on ${url} (Ctrl+C stops it). Send "Authorization: Bearer TOKEN", with the token in ${tokenFile}`,
    ]);

    const repeat = async (work: () => Promise<string[]>): Promise<void> => {
      for (let warned: string[] = []; !signal.aborted; ) {
        const problems = await work().catch((error) => (signal.aborted ? [] : [messageOf(error)]));
        for (const problem of problems) if (!warned.includes(problem)) warn(problem);
        warned = problems;
        await setTimeout(Math.max(50, options.every * 1000), undefined, { signal }).catch(() => undefined);
      }
    };
    let tickedAt = Date.now();
    const isSlow = (): boolean => Date.now() - tickedAt > 2000 * Math.max(1, options.every);
    await Promise.all([
      repeat(async () => {
        tickedAt = Date.now();
        const timing = { quiet: options.quiet * 1000, gather: options.gather * 1000, signal };
        const report = await tick(site, timing);
        say(report, tickLines(report));
        return report.problems;
      }),
      // A model may take minutes over a batch of live runs, and a failing canary cannot wait for that.
      repeat(async () => {
        const arrivals = (await folder?.look()) ?? [];
        for (const arrival of arrivals) say(arrival, arrivalLines(arrival));
        const { transitions } = isSlow() ? await advance(site, new Date()) : { transitions: [] };
        say({ transitions }, transitionLines(transitions));
        return arrivals.flatMap(({ problem }) => problem ?? []);
      }),
    ]);
    await host.close();
  });
}

/** It stays the same from one start to the next, so that a runtime can go on sending. */
function tokenOf({ workspace }: Site): { token: string; tokenFile: string } {
  const tokenFile = join(workspace.dir, PRIVATE, "receiver-token");
  if (!existsSync(tokenFile)) writeAtomically(tokenFile, `${newSecret()}\n`, 0o600);
  const token = readText(tokenFile).trim();
  if (token.length < SHORTEST_TOKEN)
    throw new InputError(`${tokenFile}: too short for a token. Delete it to get a new one`);
  return { token, tokenFile };
}
