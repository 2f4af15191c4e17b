// `npm run drill`: a server and its workers on PostgreSQL, with everything around them failing.
import { UsageError } from '../../src/lib/usage-error.ts';
import { collectRecords } from './collect.ts';
import { startDeployment } from './deployment.ts';
import { drill } from './drill.ts';
import { type Options, readOptions } from './options.ts';
import { report } from './report.ts';

const EXIT = { passed: 0, failed: 1, usage: 2, interrupted: 130 };

const interruption = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort());

try {
  process.exitCode = (await run(readOptions(process.argv.slice(2)), interruption.signal)) ? EXIT.passed : EXIT.failed;
} catch (error) {
  if (interruption.signal.aborted) process.exitCode = EXIT.interrupted;
  else if (error instanceof UsageError) {
    console.error(error.message);
    process.exitCode = EXIT.usage;
  } else throw error;
}

async function run(options: Options, interrupted: AbortSignal): Promise<boolean> {
  const { issues, repositories, workers, failing, lag, seed, minutes } = options;
  console.log(
    `${issues} issues, ${repositories} repositories, ${workers} workers, ${failing}% failing, ${lag} ms of lag, seed ${seed}`,
  );
  const began = performance.now();
  const timeLimit = AbortSignal.timeout(minutes * 60_000);
  const signal = AbortSignal.any([interrupted, timeLimit]);
  await using deployment = await startDeployment(options, signal);

  const problems: string[] = [];
  await drill(deployment, signal).catch((error: unknown) => {
    interrupted.throwIfAborted();
    problems.push(timeLimit.aborted ? `Redgreen did not become idle within ${minutes} minutes.` : String(error));
  });
  console.log(`It ended after ${((performance.now() - began) / 1000).toFixed(0)} s.`);
  return report(deployment, await collectRecords(deployment), problems);
}
