// How many real repositories give per-test results with no settings, and with no model unless `--setup` is given.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import pLimit from 'p-limit';
import which from 'which';
import { z } from 'zod';

const USAGE = `Usage: npm run bench -- environments DIR [--only REGEX] [--jobs N] [--setup]
DIR holds a clone of each repository, as DIR/OWNER/NAME.
--setup runs \`doctor --setup\`, with the configured model, on those that gave no results without it.`;
const OPTIONS = {
  only: { type: 'string', default: '' },
  jobs: { type: 'string', default: '1' },
  setup: { type: 'boolean', default: false },
} as const;
const REDGREEN = fileURLToPath(new URL('../../bin/redgreen.js', import.meta.url));
const PROGRAMS = ['git', 'bwrap'];
const MIN_USABLE_SHARE = 0.8;

const reportSchema = z.object({
  checks: z.array(z.object({ subject: z.string(), status: z.string(), finding: z.string() })),
  repository: z.object({ tests: z.object({ passed: z.number(), failed: z.number() }).nullable() }).nullable(),
  setup: z.object({ status: z.string() }).optional(),
});

interface Verdict {
  readonly isUsable: boolean;
  readonly summary: string;
}

/** Each report is kept as DIR/OWNER/NAME.json or NAME.setup.json. Delete one to run that repository again. */
export async function run(args: string[]): Promise<boolean> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [dir] = positionals;
  if (!dir) {
    console.error(USAGE);
    return false;
  }
  using bin = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'redgreen-path-'));
  fs.symlinkSync(process.execPath, path.join(bin.path, 'node'));
  for (const name of PROGRAMS) fs.symlinkSync(await which(name), path.join(bin.path, name));
  const env = { PATH: bin.path, JAVA_HOME: undefined };

  const reportOn = async (name: string, suffix: string, ...flags: string[]): Promise<Verdict | null> => {
    const [clone, file] = [path.resolve(dir, name), path.resolve(dir, name + suffix)];
    if (!fs.existsSync(file) && new RegExp(values.only).test(name)) {
      const doctor = [REDGREEN, 'doctor', '--repo', clone, '--json', ...flags];
      const { stdout, stderr } = await execa(process.execPath, doctor, { env, reject: false });
      const crash = { checks: [{ subject: 'Doctor', status: 'problem', finding: stderr }], repository: null };
      fs.writeFileSync(file, stdout || JSON.stringify(crash));
    }
    return fs.existsSync(file) ? judge(fs.readFileSync(file, 'utf8')) : null;
  };

  const names = fs.globSync('*/*/.git', { cwd: dir }).map(path.dirname).sort();
  const results = await pLimit(Number(values.jobs)).map(names, async (name) => {
    const detected = await reportOn(name, '.json');
    const needsSetup = values.setup && detected?.isUsable === false;
    const verdict = (needsSetup && (await reportOn(name, '.setup.json', '--setup'))) || detected;
    if (!verdict) return [];
    console.log(`${verdict.isUsable ? '✓' : '✗'} ${name}: ${verdict.summary}`);
    return [verdict.isUsable];
  });
  const [usable, tried] = [results.flat().filter(Boolean).length, results.flat().length];
  console.log(`Per-test results: ${usable} of ${tried}`);
  return tried > 0 && usable >= tried * MIN_USABLE_SHARE;
}

/** Results are usable if they are complete, and more tests pass than fail. */
function judge(json: string): Verdict {
  const { checks, repository, setup } = reportSchema.parse(JSON.parse(json));
  const { passed = 0, failed = 0 } = repository?.tests ?? {};
  const problem = checks.find(({ subject, status }) => status === 'problem' && subject !== 'Model');
  const isUsable = !problem && passed > failed;
  const finding = (problem ?? checks.find(({ subject }) => subject === 'Tests'))?.finding ?? '';
  const recipe = setup ? ` (set-up: ${setup.status})` : '';
  return { isUsable, summary: `${passed} passed, ${failed} failed${recipe}. ${finding.slice(0, 200)}` };
}
