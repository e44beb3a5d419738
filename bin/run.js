#!/usr/bin/env node
import { execute, settings } from "@oclif/core";

// With NODE_ENV set to "test" or "development", oclif would load TypeScript to look for sources.
settings.enableAutoTranspile = false;
await execute({ dir: import.meta.url });
