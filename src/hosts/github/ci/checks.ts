// The failures of any other CI, read from its check runs and commit statuses. Their links lead to hosts that the
// operator never named, so they are never followed.
import { deferIfRecent } from '../api/lag.ts';
import type { EventContext } from '../context.ts';
import { asReport, type CiFailure } from './failure.ts';
import { needsPerson, saysEnough } from './wording.ts';

/** Its check runs are its jobs, which are read with their logs when the workflow ends. */
export const ACTIONS_APP = 'github-actions';
export const FAILED_STATES: readonly string[] = ['failure', 'error'];
const MAX_STATUSES = 100;
const MAX_ANNOTATIONS = 50;

/** Names one result. A later result of the same check has a higher id. */
export interface ResultId {
  /** The id of a check run's App, or `status`. */
  readonly source: number | 'status' | undefined;
  readonly name: string;
  readonly id: number;
}

interface Result extends ResultId {
  readonly state: 'pending' | 'failed' | 'other';
  readonly text: string;
  readonly hasAnnotations: boolean;
}

/** Returns the check runs and statuses that fail on `head` and not on `base`. `announced` is the one that a webhook named. */
export async function failedChecks(
  context: EventContext,
  { head, base }: { readonly head: string; readonly base: string },
  announced?: ResultId,
): Promise<CiFailure[]> {
  const results = await resultsOn(context, head);
  if (announced && !results.some((result) => isAsNewAs(result, announced))) deferIfRecent(context.receivedAt);
  const failed = results.filter(
    ({ state, name, hasAnnotations }) => state === 'failed' && (hasAnnotations || !needsPerson(name)),
  );
  const onBase = failed.length > 0 ? await resultsOn(context, base) : [];
  return failed
    .filter((result) => !onBase.some((other) => other.state === 'failed' && isSameCheck(result, other)))
    .map((result) => ({
      name: result.name,
      report: result.hasAnnotations || saysEnough(result.name, result.text) ? () => reportOf(context, result) : null,
    }));
}

function isSameCheck(a: ResultId, b: ResultId): boolean {
  return a.source === b.source && a.name === b.name;
}

function isAsNewAs(result: Result, announced: ResultId): boolean {
  const hasEnded = result.id === announced.id && result.state !== 'pending';
  return isSameCheck(result, announced) && (hasEnded || result.id > announced.id);
}

/** Returns the latest result of each check. GitHub lists one for each suite, and an App can have several suites. */
async function resultsOn(context: EventContext, sha: string): Promise<Result[]> {
  const all = [...(await checkRunsOn(context, sha)), ...(await statusesOn(context, sha))];
  return all.filter((result) => !all.some((other) => isSameCheck(result, other) && other.id > result.id));
}

/** A run that was cancelled, timed out or asks for a person's action says nothing about the code. */
async function checkRunsOn(context: EventContext, sha: string): Promise<Result[]> {
  const { api, ref } = await context.repository();
  const runs = await api.paginate(api.checks.listForRef, { ...ref, ref: sha, per_page: 100 });
  return runs
    .filter(({ app }) => app?.id !== context.deps.app.id && app?.slug !== ACTIONS_APP)
    .map(({ id, app, name, conclusion, output }) => ({
      source: app?.id,
      name,
      id: Number(id),
      state: conclusion === 'failure' ? 'failed' : conclusion ? 'other' : 'pending',
      text: [output.title, output.summary, output.text].filter(Boolean).join('\n\n'),
      hasAnnotations: output.annotations_count > 0,
    }));
}

async function statusesOn(context: EventContext, sha: string): Promise<Result[]> {
  const { api, ref, permissions } = await context.repository();
  // An App that was registered by an earlier release lacks this permission until its owner adds it.
  if (!permissions.statuses) return [];
  const { data } = await api.repos.getCombinedStatusForRef({ ...ref, ref: sha, per_page: MAX_STATUSES });
  return data.statuses.map(({ id, context: name, state, description }) => ({
    source: 'status',
    name,
    id: Number(id),
    state: FAILED_STATES.includes(state) ? 'failed' : 'other',
    text: description ?? '',
    hasAnnotations: false,
  }));
}

async function reportOf(context: EventContext, { id, name, text, hasAnnotations }: Result): Promise<string> {
  const annotations = hasAnnotations ? await annotationsOf(context, id) : [];
  // The annotations come first, since they name the lines and a long report loses its middle.
  const parts = [`Check "${name}" failed:`, ...annotations, text];
  return asReport(parts.join('\n').trimEnd(), context.deps.secrets);
}

async function annotationsOf(context: EventContext, id: number): Promise<string[]> {
  const { api, ref } = await context.repository();
  const { data } = await api.checks.listAnnotations({ ...ref, check_run_id: id, per_page: MAX_ANNOTATIONS });
  return data
    .toSorted((a, b) => Number(b.annotation_level === 'failure') - Number(a.annotation_level === 'failure'))
    .map(({ path, start_line: line, annotation_level: level, title, message, raw_details: details }) =>
      [`${path}:${line}`, level, title, message, details].filter(Boolean).join(': '),
    );
}
