import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { INVARIANTS } from './audit.ts';
import type { Deployment } from './deployment.ts';
import type { Records } from './records.ts';

/** Prints what was injected and what held. `problems` are those of the run itself. Returns false on any violation. */
export function report(deployment: Deployment, records: Records, problems: readonly string[]): boolean {
  const { faults, proxies, story } = deployment;
  console.log(`\nFaults, in ${proxies.github.calls} calls to GitHub and ${proxies.model.calls} to the model`);
  console.table(Object.fromEntries([...faults.counts].map(([fault, injected]) => [fault, { injected }])));

  const audits = Object.entries(INVARIANTS).map(([invariant, audit]) => ({ invariant, found: audit(records) }));
  const { issues, tasks, checks, saves } = records;
  console.log(
    `${issues.length} issues, ${tasks.length} tasks, ${saves.length} saved outcomes, ${checks.length} checks`,
  );
  console.table(Object.fromEntries(audits.map(({ invariant, found }) => [invariant, { violations: found.length }])));

  const violations = [
    ...problems,
    ...faults.missing.map((fault) => `Never injected: ${fault}. Raise --issues or --failing.`),
    ...audits.flatMap(({ invariant, found }) => found.map((violation) => `Against "${invariant}": ${violation}`)),
    ...story.violations(),
  ];
  for (const violation of violations) console.log(violation);
  console.log(
    violations.length === 0 ? 'The drill passed.' : `The drill failed. See the logs in ${saveLogs(deployment)}`,
  );
  return violations.length === 0;
}

function saveLogs({ server, workers }: Deployment): string {
  const dir = mkdtempSync(join(tmpdir(), 'redgreen-drill-logs-'));
  writeFileSync(join(dir, 'server.log'), server.log);
  for (const [i, { log }] of workers.entries()) writeFileSync(join(dir, `worker-${i + 1}.log`), log);
  return dir;
}
