import { join } from "node:path";
import { defineConfig } from "vitest/config";

const source = (file) => join(import.meta.dirname, "src", file);

export default defineConfig({
  resolve: {
    alias: [
      { find: /^fusim$/, replacement: source("index.ts") },
      { find: /^fusim\/(\w+)$/, replacement: source("$1.ts") },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    server: { deps: { external: [/\/dist\//] } },
  },
});
