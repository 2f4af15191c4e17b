#!/usr/bin/env node
import { existsSync } from 'node:fs';
import module from 'node:module';
import path from 'node:path';
import { cacheFolder } from './launcher/fetch-node.js';
import { limitWorkersHeap } from './launcher/heap.js';
import { settingsFileOf } from './launcher/network.js';
import { moveToSupportedNode } from './launcher/relaunch.js';

await moveToSupportedNode(settingsFileOf(process.argv.slice(2)));
limitWorkersHeap();
module.enableCompileCache(path.join(cacheFolder(), 'compiled'));

// A checkout runs its source, so that no build can be stale. A package has only the build.
const source = new URL('../src/cli/main.ts', import.meta.url);
const build = new URL('../dist/cli/main.js', import.meta.url);
await import((existsSync(source) ? source : build).href);
