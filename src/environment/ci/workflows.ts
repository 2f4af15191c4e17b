// Turns GitHub Actions workflows into the jobs that would run on Linux, one for each combination of a matrix.
import { posix } from 'node:path';
import { z } from 'zod';
import { containerSchema, declaredContainers } from './containers.ts';
import { type Documents, listOf, mapOf, optionalText, text, type Variables } from './documents.ts';
import { fill, fillAll, holds, type Scope } from './expressions.ts';
import type { DeclaredContainer, Step } from './facts.ts';
import { combinationsOf } from './matrix.ts';
import { exportsOf, folderOf } from './scripts.ts';

/** How deep local actions, and workflows that call each other, are followed. */
const MAX_DEPTH = 3;
/** The jobs and steps that are read of one workflow, counting each combination and all that it calls. */
const MAX_WORK = 2000;
const CHANGE_EVENTS = ['pull_request', 'pull_request_target', 'merge_group'];
const OTHER_SYSTEM = /windows|mac-?os|\bmac\b|\bwin\b/i;
const UNSTABLE =
  /"(?:pypy|graalpy|nightly|beta|canary|(?:go)?tip"|[\d.]+-(?:dev|ea|nightly|rc|alpha|beta))|"experimental":true/i;

const variables = mapOf(text);
const inputValue = z.union([z.boolean(), text]);
const inputs = mapOf(z.object({ default: inputValue }).transform((it) => it.default));
const defaults = z
  .object({ run: z.object({ 'working-directory': text }) })
  .transform(({ run }) => run['working-directory'])
  .nullable()
  .catch(null);
const steps = listOf(
  z.object({
    name: optionalText,
    if: optionalText,
    uses: optionalText,
    with: variables,
    run: optionalText,
    env: variables,
    'working-directory': optionalText,
  }),
);
const jobSchema = z.object({
  name: optionalText,
  if: optionalText,
  'runs-on': z.unknown().optional(),
  'continue-on-error': optionalText,
  strategy: z.object({ matrix: z.unknown() }).nullable().catch(null),
  container: containerSchema.nullable().catch(null),
  services: mapOf(containerSchema),
  env: variables,
  defaults,
  steps,
  uses: optionalText,
  with: mapOf(inputValue),
});
const trigger = z
  .object({ inputs, tags: z.unknown().optional(), branches: z.unknown().optional() })
  .catch({ inputs: {} });
const triggers = z.preprocess(
  (on) => (typeof on === 'string' || Array.isArray(on) ? Object.fromEntries([on].flat().map((it) => [it, {}])) : on),
  mapOf(trigger),
);
const workflowSchema = z.object({ name: optionalText, on: triggers, env: variables, defaults, jobs: mapOf(jobSchema) });
const actionSchema = z.object({ inputs, runs: z.object({ steps }) });

type WrittenJob = z.infer<typeof jobSchema>;
type Expanded = Omit<Job, 'trigger'>;

export interface JobStep extends Step {
  readonly name: string;
  /** With those of the workflow and the job. */
  readonly env: Variables;
}

export interface Job {
  readonly file: string;
  /** The names of its file, its workflow and itself. */
  readonly title: string;
  /** `push` is a push of a branch. */
  readonly trigger: 'pull request' | 'push' | 'other';
  readonly image: string | null;
  readonly containers: readonly DeclaredContainer[];
  /** A local action is replaced by its own steps. */
  readonly steps: readonly JobStep[];
}

/** Leaves out the jobs that may fail, and those for an unreleased version or another implementation of a language. */
export function jobsOf(documents: Documents, file: string): Job[] {
  const { on = {} } = documents.read(file, workflowSchema) ?? {};
  const isPush = on.push !== undefined && (on.push.tags === undefined || on.push.branches !== undefined);
  const trigger = CHANGE_EVENTS.some((event) => event in on) ? 'pull request' : isPush ? 'push' : 'other';
  return new Expansion(documents).jobs(file, {}, 0).map((job) => ({ ...job, trigger }));
}

class Expansion {
  readonly #documents: Documents;
  #work = 0;

  constructor(documents: Documents) {
    this.#documents = documents;
  }

  jobs(file: string, given: Scope['inputs'], depth: number): Expanded[] {
    const workflow = depth > MAX_DEPTH ? undefined : this.#documents.read(file, workflowSchema);
    if (!workflow) return [];
    const inputs = { ...workflow.on.workflow_call?.inputs, ...given };
    const env = fillAll(workflow.env, { env: {}, inputs });
    return Object.entries(workflow.jobs).flatMap(([id, written]) => {
      const job = { ...written, defaults: written.defaults ?? workflow.defaults };
      const title = [posix.parse(file).name, workflow.name, id, job.name].join(' ');
      return (this.#work++ > MAX_WORK ? [] : combinationsOf(job.strategy?.matrix))
        .flatMap((matrix) => this.#job(file, job, { matrix, env, inputs }, depth))
        .map((it) => ({ ...it, title: `${title} ${it.title}` }));
    });
  }

  #job(file: string, job: WrittenJob, outer: Scope, depth: number): Expanded[] {
    if (this.#work++ > MAX_WORK || !isCounted(job, outer)) return [];
    if (job.uses?.startsWith('./')) {
      const passed = Object.entries(job.with).map(([key, it]) => [key, asInput(fill(String(it), outer))]);
      return this.jobs(posix.normalize(job.uses), Object.fromEntries(passed), depth + 1);
    }
    const scope = { ...outer, env: { ...outer.env, ...fillAll({ ...job.container?.env, ...job.env }, outer) } };
    const image = job.container && fill(job.container.image, scope);
    const containers = declaredContainers(file, job.services, (value) => fill(value, scope));
    return [
      { file, title: '', image, containers, steps: this.#steps(file, job.steps, scope, job.defaults ?? '.', depth) },
    ];
  }

  #steps(file: string, written: z.infer<typeof steps>, outer: Scope, folder: string, depth: number): JobStep[] {
    const found: JobStep[] = [];
    let exported = outer.env;
    for (const step of written) {
      if (this.#work++ > MAX_WORK) break;
      const scope = { ...outer, env: { ...exported, ...fillAll(step.env, { ...outer, env: exported }) } };
      if (holds(step.if, scope) === false) continue;
      const given = fillAll(step.with, scope);
      if (step.uses?.startsWith('./')) {
        found.push(...this.#action(step.uses, { ...scope, inputs: given }, depth + 1));
        continue;
      }
      const run = step.run && fill(step.run, scope);
      const directory = fill(step['working-directory'] ?? folder, scope).replace(
        /^\$\{\{ *github\.workspace *\}\}/,
        '.',
      );
      const name = step.name ?? '';
      found.push({ file, name, uses: step.uses, with: given, run, env: scope.env, folder: folderOf(directory) });
      exported = { ...exported, ...exportsOf(run) };
    }
    return found;
  }

  #action(folder: string, scope: Scope, depth: number): JobStep[] {
    return (depth > MAX_DEPTH ? [] : ['action.yml', 'action.yaml']).flatMap((name) => {
      const file = posix.join(folder, name);
      const action = this.#documents.read(file, actionSchema);
      if (!action) return [];
      return this.#steps(
        file,
        action.runs.steps,
        { ...scope, inputs: { ...action.inputs, ...scope.inputs } },
        '.',
        depth,
      );
    });
  }
}

function isCounted(job: WrittenJob, scope: Scope): boolean {
  return (
    !OTHER_SYSTEM.test(fill(JSON.stringify(job['runs-on'] ?? ''), scope)) &&
    !UNSTABLE.test(JSON.stringify(scope.matrix ?? {})) &&
    holds(job['continue-on-error'], scope) !== true &&
    holds(job.if, scope) !== false
  );
}

function asInput(value: string): string | boolean {
  return value === 'true' || value === 'false' ? value === 'true' : value;
}
