#!/usr/bin/env node
// Plain JavaScript that an old Node can load, since finding a new enough one is its job.
import { existsSync } from "node:fs";
import module from "node:module";
import { fileURLToPath } from "node:url";

const NODE_MAJOR = 24;
/** 0, 1 and 3 are verdicts and 2 is bad input, so a crash needs a code of its own. */
const CRASH = 70;
const BAD_INPUT = 2;
/** What a shell reports for a program whose reader has gone, as under `| head`. */
const BROKEN_PIPE = 141;

/** @param {string} path */
const at = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {string} version */
const isNewEnough = (version) => Number.parseInt(version.replace(/^v/, ""), 10) >= NODE_MAJOR;

/** @param {unknown} cause @returns {never} */
function crash(cause) {
  console.error("countersign:", cause);
  process.exit(CRASH);
}

/** @returns {Promise<string>} the path of a Node that is new enough */
async function findNode() {
  const { spawnSync } = await import("node:child_process");
  const local = at(
    process.platform === "win32" ? "../node_modules/node/bin/node.exe" : "../node_modules/.bin/node",
  );
  if (isNewEnough(spawnSync(local, ["-v"], { encoding: "utf8" }).stdout ?? "")) return local;

  console.error(
    `countersign: Node ${process.versions.node} is too old; running on Node ${NODE_MAJOR} from npm.`,
  );
  // npm only says where that Node is. If it ran the command too, its own failure would exit 1, a verdict.
  // It starts in our folder, so that the repository under review has no say in which Node this is.
  const { stdout, stderr } = spawnSync(
    `npm exec --yes --package=node@${NODE_MAJOR} --call "node -v && node -p process.execPath"`,
    { shell: true, cwd: at(".."), encoding: "utf8" },
  );
  const [version = "", path] = (stdout ?? "").trim().split(/\r?\n/).slice(-2);
  if (path && isNewEnough(version)) return path;
  return crash(`npm could not provide Node ${NODE_MAJOR}. Install it and try again.\n${stderr ?? ""}`.trim());
}

/** @param {string} node */
async function relaunch(node) {
  const [{ spawn }, { constants }] = await Promise.all([import("node:child_process"), import("node:os")]);
  const child = spawn(node, [at("countersign.js"), ...process.argv.slice(2)], { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

// Rejections that nothing handles arrive here too.
process.on("uncaughtException", crash);
process.stdout.on("error", (error) => {
  if (error.code === "EPIPE") process.exit(BROKEN_PIPE);
  console.error(`countersign: the output could not be written (${error.message})`);
  process.exit(BAD_INPUT);
});

if (!existsSync(at("../dist/node/cli.js"))) crash(`not built yet. Run \`npm ci\` in ${at("..")}`);

if (isNewEnough(process.versions.node)) {
  // Worker threads find the cache through the variable.
  const { directory } = module.enableCompileCache();
  if (directory) process.env.NODE_COMPILE_CACHE ??= directory;
  await import("../dist/node/cli.js").catch(crash);
} else {
  await relaunch(await findNode());
}
