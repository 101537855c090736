import type {} from "../../electron/bridge.ts";
import { api, body } from "./client.ts";
import type { Watch } from "./jobs.ts";

/** A file or folder that the engine can read. */
export interface Source {
  path: string;
  name: string;
}

/** What a person dropped or picked: one file, or a folder with its files by their paths from its parent. */
export interface Picked {
  name: string;
  /** Where it is on disk. Only the desktop app knows. */
  path?: string;
  files: { name: string; file: File }[];
}

function pickedFile(file: File): Picked {
  return { name: file.name, path: window.desktop?.pathOf(file), files: [{ name: file.name, file }] };
}

/** From an input for files, or for one folder. */
export function pickedFromInput(files: File[]): Picked[] {
  const folder = files[0]?.webkitRelativePath.split("/")[0];
  if (!folder) return files.map(pickedFile);
  return [{ name: folder, files: files.map((file) => ({ name: file.webkitRelativePath, file })) }];
}

export function pickedFromDrop({ items }: DataTransfer): Promise<Picked[]> {
  // The items can only be read while the drop is being handled, so nothing is awaited before this.
  const dropped = [...items].map((item) => ({ file: item.getAsFile(), entry: item.webkitGetAsEntry() }));
  return Promise.all(
    dropped.flatMap(({ file, entry }) => {
      if (!file) return [];
      const picked = pickedFile(file);
      if (!entry?.isDirectory || picked.path) return Promise.resolve(picked);
      return Array.fromAsync(filesIn(entry)).then((files) => ({ name: entry.name, files }));
    }),
  );
}

async function* filesIn(entry: FileSystemEntry): AsyncGenerator<Picked["files"][number]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return yield { name: entry.fullPath.slice(1), file };
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return;
    for (const inner of some) yield* filesIn(inner);
  }
}

/** The desktop app reads a file where it lies. A browser sends a copy, which lasts until the app closes. */
export async function sourceOf({ name, path, files }: Picked, watch: Watch = {}): Promise<Source> {
  if (path) return { name, path };
  const param = { batch: crypto.randomUUID() };
  let copy: string | undefined;
  for (const [at, one] of files.entries()) {
    const init = { body: one.file, signal: watch.signal };
    copy = (await body(api.uploads[":batch"].$put({ param, query: { name: one.name } }, { init }))).path;
    watch.onProgress?.((at + 1) / files.length);
  }
  if (!copy) throw new Error(`${name}: the folder is empty`);
  return { name, path: copy };
}
