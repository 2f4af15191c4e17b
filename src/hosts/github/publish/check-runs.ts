import { gateSchema } from '../../../core/task/routes.ts';
import type { CheckRunName, Conclusion } from '../../../core/task/task.ts';
import type { CheckOutput } from '../../../messages/check-run.ts';
import type { Publisher } from './publisher.ts';

export const CHECK_PREFIX = 'agent/';
const RETRY_ACTION = { label: 'Retry', description: 'Run the checks again', identifier: 'retry' };

export type CheckState =
  | { readonly status: 'queued' | 'in_progress' }
  | { readonly status: 'completed'; readonly conclusion: Conclusion; readonly output: CheckOutput };
export type CheckRun = CheckState & {
  readonly check: CheckRunName | `selftest${string}`;
  readonly sha: string;
  readonly detailsUrl?: string | null;
};

interface Annotation {
  readonly path: string;
  readonly start_line: number;
  readonly message: string | null;
}

/**
 * Makes the commit's check show this state, and returns its run's id. GitHub cannot reopen a completed run and shows the
 * newest run of each name, so any change after a conclusion gets a new run.
 */
export async function ensureCheckRun(publisher: Publisher, run: CheckRun): Promise<number> {
  const { api, ref } = publisher.repository;
  const name = CHECK_PREFIX + run.check;
  const fields = { ...fieldsOf(publisher, run), ...(run.detailsUrl && { details_url: run.detailsUrl }) };
  const key = await publisher.versionedKey(`check:${run.check}:${run.sha}`, run.status === 'completed' ? fields : null);
  const externalId = `redgreen:${key}`;

  return publisher.ensure({
    key,
    content: fields,
    find: async () => {
      const query = { ...ref, ref: run.sha, check_name: name, app_id: publisher.deps.app.id, per_page: 100 };
      const found = (await api.paginate(api.checks.listForRef, query)).find(
        (other) => other.external_id === externalId,
      );
      return found ? Number(found.id) : null;
    },
    create: async () =>
      Number(
        (await api.checks.create({ ...ref, ...fields, name, head_sha: run.sha, external_id: externalId })).data.id,
      ),
    update: async (id) => {
      const target = { ...ref, check_run_id: id };
      if (!('output' in fields)) return api.checks.update({ ...target, ...fields });
      // GitHub appends annotations and cannot remove them, so a repeated update sends only the missing ones.
      const existingAnnotations =
        fields.output.annotations.length > 0
          ? await api.paginate(api.checks.listAnnotations, { ...target, per_page: 100 })
          : [];
      const annotations = fields.output.annotations.filter(
        (annotation) => !existingAnnotations.some((old) => isSameAnnotation(old, annotation)),
      );
      return api.checks.update({ ...target, ...fields, output: { ...fields.output, annotations } });
    },
  });
}

/** Sets the three gates' checks on a commit to the same state. */
export async function ensureGates(publisher: Publisher, sha: string, state: CheckState): Promise<void> {
  for (const check of gateSchema.options) await ensureCheckRun(publisher, { check, sha, ...state });
}

function isSameAnnotation(a: Annotation, b: Annotation): boolean {
  return a.path === b.path && a.start_line === b.start_line && a.message === b.message;
}

interface Output extends Omit<CheckOutput, 'annotations'> {
  annotations: (Annotation & {
    message: string;
    end_line: number;
    annotation_level: 'notice' | 'warning' | 'failure';
  })[];
}

type CheckRunFields =
  | { status: 'queued' | 'in_progress' }
  | { status: 'completed'; conclusion: Conclusion; actions: (typeof RETRY_ACTION)[]; output: Output };

function fieldsOf(publisher: Publisher, run: CheckRun): CheckRunFields {
  if (run.status !== 'completed') return { status: run.status };
  const annotations = run.output.annotations.map(({ path, line, endLine = line, level, title, message }) => ({
    path,
    start_line: line,
    end_line: endLine,
    annotation_level: level,
    title: publisher.sanitize(title),
    message: publisher.sanitize(message),
  }));
  const output = { title: run.output.title, summary: publisher.sanitize(run.output.summary), annotations };
  return { status: run.status, conclusion: run.conclusion, actions: [RETRY_ACTION], output };
}
