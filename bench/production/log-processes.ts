// Preloaded into the server with `--import`. It appends the name of each program that the server starts to PROCESS_LOG.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { appendFileSync } from 'node:fs';
import { basename } from 'node:path';

subscribe('child_process', (message) => {
  const { process: child } = message as { process: ChildProcess };
  child.once('spawn', () => appendFileSync(String(process.env.PROCESS_LOG), `${basename(child.spawnfile)}\n`));
});
