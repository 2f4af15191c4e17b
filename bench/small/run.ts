// Replays ten small seeded bugs with the configured model, in the tool loop and in guided mode. Hidden tests judge.
import path from 'node:path';
import { configuredModel } from '../../scripts/configured-model.ts';
import type { ModelMode } from '../../src/agent/model/types.ts';
import { createLog } from '../../src/app/log.ts';
import { openTaskRuntime, runnerDeps } from '../../src/app/task-runtime.ts';
import { readEnvironment } from '../../src/config/environment.ts';
import { type ModelCatalog, readModelCatalog } from '../../src/config/models.ts';
import { settingsSchema } from '../../src/core/task/settings.ts';
import type { Progress } from '../../src/core/task/task.ts';
import { Replayer } from '../../src/features/replay/replayer.ts';
import type { ReplayCase, ReplayConditions } from '../../src/features/replay/types.ts';
import { removeDir, tempDir } from '../../test/support/shell.ts';
import { CASES } from './cases.ts';
import { seedLibrary } from './library.ts';
import { readOptions, USAGE } from './options.ts';
import { endingOf, isFalselyProven, printTally, type Run } from './tally.ts';

/** For judging, and for a task to notice that its time is up. One that needs more has hung. */
const GRACE_MINUTES = 2;
const REPOSITORY = 'library';

/** Solving is the model's affair. The product's part is that every task stops, and that no proof is false. */
export async function run(args: string[]): Promise<boolean> {
  const options = readOptions(args);
  if (!options) return refuse(USAGE);
  const modelEnv = configuredModel(process.env, process.cwd());
  if (!modelEnv) return refuse('Set AGENT_MODEL and its endpoint. Its calls are billed as usual.');
  const { minutes, tokens, mode: modes } = options;
  const catalog = inEachMode(readModelCatalog(modelEnv), modes);
  const settings = settingsSchema.parse({ limits: { minutes, tokens } });

  await using resources = new AsyncDisposableStack();
  const dir = resources.adopt(tempDir('redgreen-bench-'), removeDir);
  const environment = readEnvironment({ AGENT_DATA_DIR: path.join(dir, 'data') });
  const log = createLog('error', catalog.secrets);
  const runtime = resources.use(
    await openTaskRuntime({ environment, envFile: path.resolve('.env'), log, warn: console.warn }),
  );
  resources.use(runtime.mirrors.hold(REPOSITORY));
  const source = { repositoryId: REPOSITORY, mirror: runtime.mirrors.of(REPOSITORY) };
  const replayer = resources.use(new Replayer(runnerDeps(runtime, environment, catalog), source));
  const chosen = CASES.filter(({ name }) => options.case.includes(name));

  console.log(`${catalog.primary.name}, with at most ${minutes} minutes and ${tokens} tokens for each task`);
  const runs: Run[] = [];
  // The modes take turns, so that both meet the same load on the machine.
  for (const bug of await seedLibrary(path.join(dir, REPOSITORY), chosen, source.mirror)) {
    for (const mode of modes) {
      const each = await tryOnce(replayer, { ...bug, settings }, mode);
      if (each.status === 'invalid') return refuse(`The case ${bug.name} is faulty. ${each.reason}`);
      console.log(`${bug.name}, ${mode}, ${each.tokens} tokens, ${Math.round(each.minutes * 60)} s: ${each.ending}`);
      runs.push(each);
    }
  }
  printTally(runs);
  return runs.every((each) => each.status === 'judged' && !isFalselyProven(each));
}

/** The primary model, under the name of each mode. It does every stage alone, whatever else is configured. */
function inEachMode(catalog: ModelCatalog, modes: readonly ModelMode[]): ModelCatalog {
  return { ...catalog, named: new Map(modes.map((mode) => [mode, { ...catalog.primary, name: mode, mode }])) };
}

/** The replayer first checks that the hidden tests fail on the bug and pass on its fix. */
async function tryOnce(replayer: Replayer, bug: ReplayCase, mode: ModelMode): Promise<Run> {
  const arm: ReplayConditions = {
    recallScope: { type: 'replay', past: null, specialist: null },
    model: mode,
    cap: { usd: null, tokens: null },
  };
  let last: Progress | undefined;
  const result = await replayer.replay(bug, arm, {
    signal: AbortSignal.timeout(Math.ceil((bug.settings.limits.minutes + GRACE_MINUTES) * 60_000)),
    onProgress: (progress) => {
      last = progress;
    },
  });
  return { ...result, mode, ending: endingOf(result, last), calls: last?.bill.calls ?? 0 };
}

function refuse(message: string): false {
  console.error(message);
  return false;
}
