const LARGE_BYTES = 1e9;

/**
 * Over a long stream, V8 lets its young generation grow by 150 MiB for no gain in speed. It also waits for the old one
 * to grow fourfold, and at times puts short-lived objects straight into it.
 */
const FRUGAL = ["--max-semi-space-size=8", "--heap-growing-percent=40", "--no-allocation-site-pretenuring"];

/** These can be set only at the start, so on large files the command starts again in this same process. */
export function limitMemoryFor(bytes: number): void {
  if (bytes < LARGE_BYTES || FRUGAL.every((flag) => process.execArgv.includes(flag))) return;
  const { execPath, execArgv, argv, env } = process;
  // Open descriptors would not survive it.
  if (process.platform !== "win32" && !argv.some((argument) => argument.includes("/fd/")))
    process.execve?.(execPath, [execPath, ...FRUGAL, ...execArgv, ...argv.slice(1)], env);
}
