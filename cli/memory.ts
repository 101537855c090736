const LARGE_BYTES = 1e9;
const SMALL_YOUNG_GENERATION = "--max-semi-space-size=8";

/**
 * Over a long stream, V8 lets its young generation grow by 150 MiB for no gain in speed. That can be limited only
 * at the start, so on large files the command starts again in this same process.
 */
export function limitMemoryFor(bytes: number): void {
  if (bytes < LARGE_BYTES || process.execArgv.includes(SMALL_YOUNG_GENERATION)) return;
  const { execPath, execArgv, argv, env } = process;
  // Open descriptors would not survive it.
  if (process.platform !== "win32" && !argv.some((argument) => argument.includes("/fd/")))
    process.execve?.(execPath, [execPath, SMALL_YOUNG_GENERATION, ...execArgv, ...argv.slice(1)], env);
}
