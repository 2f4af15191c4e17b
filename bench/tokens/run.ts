// What the same real fixes cost in tokens: with this clone, with an earlier release, and with a bash-only loop.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { sandboxFor } from '../../src/app/task-runtime.ts';
import { readEnvironment } from '../../src/config/environment.ts';
import { mirrorsFor } from '../../src/workspace/mirror.ts';
import { CASES, type Case } from './cases.ts';
import { type Bench, judgeFor, type Recording, record, recordingSchema } from './record.ts';
import { report } from './report.ts';

const USAGE = `Usage: npm run bench -- tokens DIR --record current|bash [--only REGEX]
       npm run bench -- tokens DIR --record release --clone FOLDER [--only REGEX]
       npm run bench -- tokens DIR
DIR holds a clone of each repository of bench/tokens/cases.json, as DIR/OWNER/NAME. A recording asks AGENT_MODEL at
OPENAI_BASE_URL, and is kept in DIR/.recordings. Without --record, the recordings are judged and priced.`;

const OPTIONS = {
  record: { type: 'string' },
  clone: { type: 'string' },
  only: { type: 'string', default: '' },
} as const;
const agentSchema = z.enum(['current', 'release', 'bash']);
type Agent = z.infer<typeof agentSchema>;

export async function run(args: string[]): Promise<boolean> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { OPENAI_BASE_URL: url, AGENT_MODEL: model } = process.env;
  const [folder] = positionals;
  if (!folder) return refuse();
  const dir = path.resolve(folder);
  const environment = readEnvironment({ ...process.env, AGENT_DATA_DIR: path.join(dir, '.redgreen') });
  const sandboxes = await sandboxFor({ environment, envFile: os.devNull, warn: console.warn });
  await using _sandboxes = { [Symbol.asyncDispose]: () => sandboxes.close() };
  const bench = { dir, mirrors: mirrorsFor(environment), sandboxes, signal: new AbortController().signal };
  const cases = CASES.filter(({ name }) => new RegExp(values.only).test(name));
  if (values.record === undefined) return report(await judged(cases, bench));

  const agent = agentSchema.safeParse(values.record).data;
  if (!agent || !url || !model || (agent === 'release' && !values.clone)) return refuse();
  const clone = agent === 'bash' ? undefined : path.resolve(values.clone ?? path.join(import.meta.dirname, '../..'));
  for (const bug of cases.filter((each) => !load(dir, agent, each))) {
    save(dir, agent, bug, await record(bug, clone, { url, model }, bench));
    console.log(`Recorded ${bug.name}.`);
  }
  return true;
}

function refuse(): false {
  console.error(USAGE);
  return false;
}

/** Returns the recordings of each case that all agents have run, and judges those that are new. */
async function judged(cases: readonly Case[], bench: Bench): Promise<Map<string, Record<Agent, Recording>>> {
  const byCase = new Map<string, Record<Agent, Recording>>();
  for (const bug of cases) {
    const [current, release, bash] = agentSchema.options.map((agent) => load(bench.dir, agent, bug));
    let judge: Awaited<ReturnType<typeof judgeFor>> | undefined;
    for (const [agent, recording] of Object.entries({ current, release, bash })) {
      if (!recording || recording.isSolved !== undefined) continue;
      judge ??= await judgeFor(bug, bench);
      recording.isSolved = await judge(recording);
      save(bench.dir, agent, bug, recording);
    }
    if (current && release && bash) byCase.set(bug.name, { current, release, bash });
    else console.error(`${bug.name} is left out, since not every agent has a recording of it.`);
  }
  return byCase;
}

function fileOf(dir: string, agent: string, { name }: Case): string {
  return path.join(dir, '.recordings', agent, `${name}.json`);
}

function load(dir: string, agent: string, bug: Case): Recording | null {
  const file = fileOf(dir, agent, bug);
  return fs.existsSync(file) ? recordingSchema.parse(JSON.parse(fs.readFileSync(file, 'utf8'))) : null;
}

function save(dir: string, agent: string, bug: Case, recording: Recording): void {
  fs.mkdirSync(path.dirname(fileOf(dir, agent, bug)), { recursive: true });
  fs.writeFileSync(fileOf(dir, agent, bug), JSON.stringify(recording));
}
