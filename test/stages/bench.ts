// Single stages in this process, on a real mirror and sandbox, with a scripted model.

import { createModels } from '../../src/agent/model/models.ts';
import { assemble } from '../../src/app/features.ts';
import { Mapper } from '../../src/codemap/mapper.ts';
import { readModelCatalog } from '../../src/config/models.ts';
import { initialState, policyFor } from '../../src/core/pipeline/transitions.ts';
import { findingsFor, runWithFeatures } from '../../src/core/runner/run-stage.ts';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { CheckoutFactory } from '../../src/workspace/checkout-factory.ts';
import { calculator } from '../support/fixtures/calculator.ts';
import { Script } from '../support/model/script.ts';
import { MODEL, ModelServer } from '../support/model/server.ts';
import { neverAborted, useTaskSandbox } from '../support/sandbox.ts';
import { MAIN, Repository } from '../workspace/repository.ts';

export const briefFor = (fields) => ({
  ...{ labels: [], discussion: '', fromOutsider: false, remarks: [], ciLog: null, tried: null, parentKind: null },
  ...fields,
});

/** Returns a function that starts a new script, and returns it with the models that play it. */
export function useModels() {
  let server: ModelServer;
  beforeAll(async () => {
    server = await ModelServer.start();
  });
  afterAll(() => server.close());

  return (variables = {}) => {
    server.script = new Script();
    const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: server.apiKey, AGENT_MODEL: MODEL };
    return { model: server.script, models: createModels(readModelCatalog({ ...env, ...variables }), []) };
  };
}

/** Calls `around(line, run)` in place of each command that a person could type. */
const watching = (sandboxes, around) => ({
  ...sandboxes,
  async restore(...args) {
    const sandbox = await sandboxes.restore(...args);
    const run = (command) => (command.line ? around(command.line, () => sandbox.run(command)) : sandbox.run(command));
    return sandbox && { ...sandbox, run };
  },
});

/** Returns a function that sets up one task. The tasks of a file share their installs and baselines. */
export function useBench(fixture = calculator, sandboxOptions = {}) {
  const [sandboxes, startScript, repository] = [useTaskSandbox(sandboxOptions), useModels(), new Repository()];
  const { mirror } = repository;
  const [runs, blobs] = [new Map(), new Map()];
  const baselines = { get: async (_, key) => runs.get(key) ?? null, set: async (_, key, run) => runs.set(key, run) };
  const mapper = new Mapper();
  afterAll(() => mapper[Symbol.asyncDispose]());
  let origin: string;
  beforeAll(async () => {
    origin = repository.commit(fixture.files);
    await mirror.fetch(repository, [MAIN]);
  });

  /** A file is its content, or `{ mode, content }`, or `{ mode, id }`, or null to remove it. */
  async function edited(tree, files) {
    const changes = [];
    for (const [path, file] of Object.entries(files)) {
      const { mode, content, id } = file?.mode ? file : { mode: '100644', content: file };
      if (typeof content === 'string' && !blobs.has(content))
        blobs.set(content, await mirror.trees.store(Buffer.from(content)));
      changes.push({ path, after: file === null ? null : { mode, blob: id ?? blobs.get(content) } });
    }
    return changes.length > 0 ? mirror.trees.graft(tree, changes) : mirror.trees.of(tree);
  }

  /** `files` are laid over the fixture's in the base commit, and `head` over those in a pull request's. */
  return async ({
    files = {},
    head,
    kind = 'fix',
    settings: given = {},
    brief,
    host,
    state: overrides,
    coder,
    variables,
    aroundCommand,
  } = {}) => {
    const { model, models } = startScript(variables);
    const base = await mirror.history.scratch(await edited(origin, files));
    const start = head ? await mirror.history.scratch(await edited(base, head), [base]) : base;
    const startTree = await mirror.trees.of(start);
    const settings = settingsSchema.parse(given);
    const policy = policyFor(settings, {});
    const state = {
      ...initialState({ policy, kind, guidance: [], frozen: null, parentKind: brief?.parentKind }),
      ...{ pins: { base, start, startTree, trusted: base }, resetTree: startTree, attemptBaseTree: startTree },
      ...overrides,
    };
    const task = { id: crypto.randomUUID(), repositoryId: 'bench', settings, state };
    task.brief = briefFor({ ...fixture.issue, ...brief });

    return {
      model,
      state,
      mirror,
      baselines: runs,
      run(stage, { mcp = [], ...more } = {}) {
        const watched = aroundCommand ? watching(sandboxes, aroundCommand) : sandboxes;
        const checkouts = new CheckoutFactory({ task, mirror, sandboxes: watched, baselines, signal: neverAborted });
        const parts = { mirror, checkouts, secrets: [], signal: neverAborted, onStep: () => {} };
        const codeMap = async (tree) => mapper.map(await mirror.trees.files(tree), mirror.git.dir, neverAborted);
        const picked = models.pick({ taskId: task.id, stage, tier: 'primary' });
        const recallScope = { type: 'replay', past: null, specialist: null };
        const { stages, features } = assemble({ recallScope }, { environment: { coder }, catalog: { mcp } });
        const saveNotes = async (update) => void Object.assign(state.notes, update(state));
        const findings = () => findingsFor(stage, state, stages);
        const context = { ...parts, host, features, saveNotes, findings, codeMap, stage, task, state, model: picked };
        return runWithFeatures(stages[stage], { ...context, ...more });
      },
      /** Makes the reset tree plus these files the candidate. */
      async propose(edits, declaredTests = []) {
        const tree = await edited(state.resetTree, edits);
        const change = { tree, title: 'A change', summary: 'Its account.', declaredTests, replies: [] };
        state.candidate = { change, verdicts: {}, evidence: null };
        return this;
      },
      /** Continues from the reproduce stage's output. */
      freeze({ tree, frozen }) {
        Object.assign(state, { frozen, resetTree: tree, attemptBaseTree: tree });
        return this;
      },
      edited: (edits) => edited(state.resetTree, edits),
      changed: (tree) => repository.changed(startTree, tree),
      read: (tree, path) => repository.read(tree, path),
    };
  };
}
