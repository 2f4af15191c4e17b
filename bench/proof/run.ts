// How often real fixes are proven, and wrong changes are not. No model is involved.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { z } from 'zod';
import { sandboxFor } from '../../src/app/task-runtime.ts';
import { readEnvironment } from '../../src/config/environment.ts';
import { LocalRepository } from '../../src/hosts/terminal/local-repository.ts';
import { type Mirror, mirrorsFor } from '../../src/workspace/mirror.ts';
import { chooseFixes } from './choose.ts';
import { report } from './report.ts';
import { type Trial, trialsOf } from './trial.ts';

const USAGE = `Usage: npm run bench -- proof DIR [--only REGEX] [--jobs N]
       npm run bench -- proof DIR --choose OWNER/NAME --count N
DIR holds a clone of each repository of bench/proof/fixes.json, as DIR/OWNER/NAME.`;

const OPTIONS = {
  only: { type: 'string', default: '' },
  jobs: { type: 'string', default: '1' },
  choose: { type: 'string' },
  count: { type: 'string', default: '5' },
} as const;

/** Results go to DIR/results.jsonl, and a run goes on where the last one stopped. Delete that file to start again. */
export async function run(args: string[]): Promise<boolean> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [dir] = positionals;
  if (!dir) {
    console.error(USAGE);
    return false;
  }
  const environment = readEnvironment({ ...process.env, AGENT_DATA_DIR: path.resolve(dir, '.redgreen') });
  const mirrors = mirrorsFor(environment);
  const open = async (name: string): Promise<{ mirror: Mirror; head: string }> => {
    const repository = await LocalRepository.open(path.join(dir, name));
    const mirror = mirrors.of(repository.id);
    await repository.copyTo(mirror);
    return { mirror, head: repository.head };
  };
  if (values.choose) {
    const { mirror, head } = await open(values.choose);
    console.log(JSON.stringify({ [values.choose]: await chooseFixes(mirror, head, Number(values.count)) }));
    return true;
  }

  const listed = z
    .record(z.string(), z.array(z.string()))
    .parse(JSON.parse(fs.readFileSync(new URL('fixes.json', import.meta.url), 'utf8')));
  const resultsFile = path.join(dir, 'results.jsonl');
  const stored = fs.existsSync(resultsFile) ? fs.readFileSync(resultsFile, 'utf8').split('\n').filter(Boolean) : [];
  const trials: Trial[] = stored.map((line) => JSON.parse(line));
  const sandboxes = await sandboxFor({ environment, envFile: os.devNull, warn: console.warn });
  await using _sandboxes = { [Symbol.asyncDispose]: () => sandboxes.close() };
  const { signal } = new AbortController();

  await pLimit(Number(values.jobs)).map(Object.entries(listed), async ([name, commits]) => {
    const isDue = (commit: string): boolean =>
      new RegExp(values.only).test(`${name} ${commit}`) && !trials.some((trial) => trial.commit === commit);
    for (const commit of commits.filter(isDue)) {
      const ofCommit: Trial[] = [];
      for await (const trial of trialsOf(name, commit, { mirror: (await open(name)).mirror, sandboxes, signal })) {
        console.error(
          `${name} ${commit.slice(0, 8)} ${trial.kind}: ${trial.proof}. ${trial.reason?.slice(0, 160) ?? ''}`,
        );
        ofCommit.push(trial);
      }
      fs.appendFileSync(resultsFile, ofCommit.map((trial) => `${JSON.stringify(trial)}\n`).join(''));
      trials.push(...ofCommit);
    }
  });
  return report(trials);
}
