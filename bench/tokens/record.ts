// Runs one agent on one real bug, and judges its change by the real fix's tests.
import fs from 'node:fs';
import path from 'node:path';
import OpenAI from 'openai';
import { z } from 'zod';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { Judge } from '../../src/features/replay/judge.ts';
import { LocalRepository } from '../../src/hosts/terminal/local-repository.ts';
import { baselinesInMemory } from '../../src/hosts/terminal/verify.ts';
import { CheckoutFactory, type CheckoutFactoryDeps } from '../../src/workspace/checkout-factory.ts';
import type { Mirrors } from '../../src/workspace/mirror.ts';
import { bashLoop, type Endpoint, redgreenFix } from './agents.ts';
import type { Case } from './cases.ts';
import { callSchema, startRecorder } from './recorder.ts';

export const recordingSchema = z.object({
  calls: z.array(callSchema),
  /** In base64. */
  patch: z.string(),
  proof: z.string().nullable(),
  /** Whether it passes the real fix's tests. It is judged later, so that the model does not wait for that. */
  isSolved: z.boolean().optional(),
});
export type Recording = z.infer<typeof recordingSchema>;

export interface Bench extends Pick<CheckoutFactoryDeps, 'sandboxes' | 'signal'> {
  readonly dir: string;
  readonly mirrors: Mirrors;
}

type Opened = Omit<CheckoutFactoryDeps, 'task'> & Readonly<Record<'base' | 'repositoryId', string>>;

/** Without a clone of Redgreen, the agent is the bash loop. */
export async function record(bug: Case, clone: string | undefined, model: Endpoint, bench: Bench): Promise<Recording> {
  const { base, repositoryId, ...deps } = await open(bug, bench);
  const apiKey = process.env.OPENAI_API_KEY ?? 'none';
  await using recorder = await startRecorder(new OpenAI({ baseURL: model.url, apiKey }));
  const endpoint = { ...model, url: recorder.url };
  const finish = (patch: Uint8Array, proof: string | null): Recording => {
    return { calls: [...recorder.calls], patch: Buffer.from(patch).toString('base64'), proof };
  };
  if (clone) {
    await using scratch = await fs.promises.mkdtempDisposable(path.join(bench.dir, '.scratch-'));
    const source = path.join(bench.dir, bug.repository);
    const { patch, proof } = await redgreenFix(bug, { clone, source, base, scratch: scratch.path }, endpoint);
    return finish(patch, proof);
  }
  const startTree = await deps.mirror.trees.of(base);
  const state = { pins: { base, start: base, startTree, trusted: base } };
  const checkouts = new CheckoutFactory({ ...deps, task: { repositoryId, settings: settingsSchema.parse({}), state } });
  await using checkout = await checkouts.installed(startTree);
  const tree = await bashLoop(bug, checkout, await checkouts.project(startTree), endpoint);
  return finish(await deps.mirror.trees.patch(startTree, tree), null);
}

/** Returns a function that says whether a recording's change passes the real fix's tests, and breaks no other. */
export async function judgeFor(bug: Case, bench: Bench): Promise<(recording: Recording) => Promise<boolean>> {
  const { base, ...deps } = await open(bug, bench);
  const judge = new Judge(
    { base, fix: bug.fix, issue: { ...bug, labels: [] }, settings: settingsSchema.parse({}) },
    deps,
  );
  const validation = await judge.validate();
  if (!validation.ok) throw new Error(`${bug.name} cannot be judged here: ${JSON.stringify(validation.failure)}`);
  return async ({ patch }) => patch !== '' && !(await judge.assess(Buffer.from(patch, 'base64'), validation.hidden));
}

async function open({ repository: name, fix }: Case, { dir, mirrors, sandboxes, signal }: Bench): Promise<Opened> {
  const repository = await LocalRepository.open(path.join(dir, name));
  const mirror = mirrors.of(repository.id);
  await repository.copyTo(mirror);
  const base = await mirror.git.line(['rev-parse', `${fix}^`]);
  return { base, repositoryId: name.replaceAll(/\W/g, '-'), mirror, sandboxes, signal, baselines: baselinesInMemory() };
}
