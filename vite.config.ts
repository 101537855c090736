import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig, type EnvironmentOptions } from "vite";
import { WORKERS } from "./core/threads/pool.ts";

const at = (path: string): string => join(import.meta.dirname, path);

const client: EnvironmentOptions = {
  build: {
    outDir: at("dist/renderer"),
    emptyOutDir: true,
    // The content security policy admits no inlined fonts or scripts.
    assetsInlineLimit: 0,
    // Monaco is one large chunk, loaded when first shown.
    chunkSizeWarningLimit: 5000,
    reportCompressedSize: false,
  },
};

/**
 * Entries and chunks are flat, so that a worker is found beside whichever chunk starts it. The folder is
 * two deep, like `core/<feature>/`, so `../../` is the package's root both in source and when bundled.
 */
const node: EnvironmentOptions = {
  consumer: "server",
  resolve: { noExternal: true, external: ["better-sqlite3", "piscina", "electron"] },
  build: {
    outDir: at("dist/node"),
    emptyOutDir: true,
    copyPublicDir: false,
    // The library is imported by whichever Node its user has.
    target: "node20",
    rolldownOptions: {
      input: {
        library: at("core/index.ts"),
        cli: at("cli/main.ts"),
        "electron-main": at("electron/main.ts"),
        ...Object.fromEntries(
          Object.entries(WORKERS).map(([worker, folder]) => [worker, at(`core/${folder}/${worker}.ts`)]),
        ),
      },
      preserveEntrySignatures: "exports-only",
      output: { entryFileNames: "[name].js", chunkFileNames: "[name]-[hash].js" },
    },
  },
};

/** A sandboxed preload has to be a single CommonJS file. */
const preload: EnvironmentOptions = {
  consumer: "server",
  resolve: { noExternal: true, external: ["electron"] },
  build: {
    outDir: at("dist/preload"),
    emptyOutDir: true,
    copyPublicDir: false,
    rolldownOptions: {
      input: at("electron/preload.ts"),
      output: { format: "cjs", entryFileNames: "preload.cjs", codeSplitting: false },
    },
  },
};

/** `vite build --mode node` and `--mode renderer` build one part and leave the other as it is. */
const PARTS: Record<string, string[]> = { node: ["node", "preload"], renderer: ["client"] };

export default defineConfig(({ mode }) => ({
  root: at("renderer"),
  cacheDir: at("node_modules/.vite"),
  plugins: [react()],
  worker: { format: "es" },
  environments: { client, node, preload },
  builder: {
    async buildApp(builder) {
      const wanted = PARTS[mode] ?? Object.values(PARTS).flat();
      for (const [name, environment] of Object.entries(builder.environments)) {
        if (wanted.includes(name)) await builder.build(environment);
      }
    },
  },
}));
