// A real Runner in this process, on a real store, mirror and sandbox. The repository's tests are a shell script.

import { join } from 'node:path';
import { pino } from 'pino';
import { assemble } from '../../../src/app/features.ts';
import { Mapper } from '../../../src/codemap/mapper.ts';
import { Runner } from '../../../src/core/runner/runner.ts';
import { passed } from '../../../src/core/task/outcome.ts';
import { settingsSchema } from '../../../src/core/task/settings.ts';
import { Mirrors } from '../../../src/workspace/mirror.ts';
import { briefFor, useModels } from '../../stages/bench.ts';
import { useStore } from '../../store/database.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { submit, write } from '../../support/model/steps.ts';
import { neverAborted, useTaskSandbox } from '../../support/sandbox.ts';
import { AUTHOR, MAIN, Repository, scratchFolder } from '../../workspace/repository.ts';

const NO_LIMITS = { usd: null, tokens: null, minutes: null };
const FIXED = shell.files[shell.source].replace('  shift\n', '');

let drafts = 0;
/** Each is a new tree every time. */
export const rightFix = [() => write(shell.source, `${FIXED}# Draft ${++drafts}.\n`), submit({})];
export const wrongFix = (complaint, title = 'A try') => [
  () => write(shell.source, `${shell.files[shell.source]}echo '${complaint}' # Draft ${++drafts}.\n`),
  submit({ title }),
];

/** Records every report and delivery. */
class RecordingHost {
  reportEveryMs = 0;
  reports = [];
  delivered = [];

  constructor(repository, mirror) {
    Object.assign(this, { repository, mirror });
  }

  async fetch() {
    const tip = (await this.mirror().fetch(this.repository, [MAIN])).get(MAIN);
    return passed({ base: tip, head: null, trusted: tip });
  }

  async deliver({ task: { state } }) {
    this.delivered.push(state.commit);
    return passed({ status: 'delivered', delivery: { branch: 'fix', head: state.commit.sha, pull: null } });
  }

  preflight = async () => passed(null);
  commitAuthor = async () => passed({ author: AUTHOR, issue: null });
  searchIssues = async () => [];
  openSubtask = async () => passed(7);
  report = async (progress) => void this.reports.push(progress);
}

/** Returns a function that stores a new task, whose model reproduces the bug. */
export function useRunner() {
  const [sandboxes, startScript, folder, usual] = [useTaskSandbox(), useModels(), scratchFolder(), new Repository()];
  const mapper = new Mapper();
  afterAll(() => mapper[Symbol.asyncDispose]());
  const sharedMirrors = new Mirrors(join(folder, 'mirrors'));
  const opened = useStore();
  beforeAll(() => {
    usual.commit(shell.files);
  });

  return async ({
    settings,
    variables,
    daily,
    coder,
    mcp = [],
    repository = usual,
    steps = shell.reproduce,
    ...fields
  } = {}) => {
    const { store } = opened;
    const { model, models } = startScript(variables);
    const log = pino({ level: 'silent' });
    const deps = {
      store,
      sandboxes,
      mapper,
      models,
      log,
      secrets: [],
      mirrors: sharedMirrors,
    };
    const mirrors = { of: (id) => deps.mirrors.of(id) };
    const assembly = assemble(
      { ...deps, mirrors, recallScope: { type: 'live' } },
      { environment: { coder }, catalog: { mcp } },
    );
    const runner = new Runner(Object.assign(deps, assembly, { dailyLimits: { ...NO_LIMITS, ...daily } }));
    const task = runner.draft({
      ...{ repositoryId: 'usual', accountId: 'usual', thread: crypto.randomUUID(), origin: null },
      ...{ kind: null, guidance: [], brief: briefFor(shell.issue) },
      settings: settingsSchema.parse({ test: 'sh check.sh', ...settings }),
      ...fields,
    });
    await store.tasks.create(task);
    const host = new RecordingHost(repository, () => deps.mirrors.of(task.repositoryId));
    const run = async (signal = neverAborted) => (await runner.run(task.id, host, { signal })).state;

    return {
      id: task.id,
      model: model.on('reproduce', steps),
      store,
      host,
      run,
      /** Records what a person said, and runs on. */
      async resume(type, guidance = null) {
        await runner.steer(task, { type, guidance, policy: task.state.policy });
        return run();
      },
      moveToAnotherMachine() {
        deps.mirrors = new Mirrors(scratchFolder());
      },
      deliveredFile: async (path = shell.source) =>
        String(await (await host.mirror().trees.files(host.delivered.at(-1).sha)).read(path)),
    };
  };
}

export const section = (prompt, tag) => new RegExp(`<${tag}>\n(.*?)\n</${tag}>`, 's').exec(prompt)?.[1];
