import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROMISES } from './audit.ts';
import type { Range } from './range.ts';
import type { Records } from './records.ts';

/** Prints what was injected and what held. `problems` are those of the run itself. False on any breach. */
export function announce(range: Range, records: Records, problems: readonly string[]): boolean {
  const { tally, proxies, story } = range;
  console.log(`\nFaults, in ${proxies.github.calls} calls to GitHub and ${proxies.model.calls} to the model`);
  console.table(Object.fromEntries([...tally.counts].map(([fault, injected]) => [fault, { injected }])));

  const audits = Object.entries(PROMISES).map(([promise, audit]) => ({ promise, found: audit(records) }));
  const { issues, tasks, checks, saves } = records;
  console.log(
    `${issues.length} issues, ${tasks.length} tasks, ${saves.length} saved outcomes, ${checks.length} checks`,
  );
  console.table(Object.fromEntries(audits.map(({ promise, found }) => [promise, { breaches: found.length }])));

  const breaches = [
    ...problems,
    ...tally.missing.map((fault) => `Never injected: ${fault}. Raise --issues or --failing.`),
    ...audits.flatMap(({ promise, found }) => found.map((breach) => `Against "${promise}": ${breach}`)),
    ...story.breaches(),
  ];
  for (const breach of breaches) console.log(breach);
  console.log(breaches.length === 0 ? 'The drill passed.' : `The drill failed. See the logs in ${keepLogs(range)}`);
  return breaches.length === 0;
}

function keepLogs({ server, workers }: Range): string {
  const dir = mkdtempSync(join(tmpdir(), 'redgreen-drill-logs-'));
  writeFileSync(join(dir, 'server.log'), server.log);
  for (const [i, { log }] of workers.entries()) writeFileSync(join(dir, `worker-${i + 1}.log`), log);
  return dir;
}
