import { watch, type FSWatcher } from "node:fs";
import { basename, dirname } from "node:path";

/** Editors save in several steps. This long after the last, the file is whole. */
const SETTLE_MILLISECONDS = 80;

/** Runs `work` now and after each change of the files that it returns, for ever. */
export async function rerunOnChange(work: () => Promise<readonly string[]>): Promise<never> {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  let changed = (): void => {};
  for (;;) {
    const change = new Promise<void>((resolve) => (changed = resolve));
    const files = await work();
    const old = watchers;
    // Folders are watched, because many editors replace a file instead of writing to it.
    watchers = files.map((file) =>
      watch(dirname(file), (_event, name) => {
        if (name && name !== basename(file)) return;
        clearTimeout(timer);
        timer = setTimeout(() => changed(), SETTLE_MILLISECONDS);
      }),
    );
    for (const watcher of old) watcher.close();
    process.stderr.write("Watching for changes. Ctrl-C ends it.\n");
    await change;
  }
}
