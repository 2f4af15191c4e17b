// Facts are what Redgreen has observed about a repository's tests. They are only advice: no check reads them, so a
// test that is known to be flaky must pass like any other.

import { sql } from 'kysely';
import { z } from 'zod';
import { hasOutsiderText } from '../../core/task/task.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import { cutBytes, exactLine, paragraphs } from '../../lib/format.ts';
import { masked } from '../../lib/redact.ts';
import { bullets, code } from '../../messages/safe-markdown.ts';
import { pastScopeOf, type RepositoryScope, type TaskScope } from './context.ts';

/** A fact expires if it is not observed again for this long. */
const EXPIRY_MS = 30 * 24 * 3_600_000;
const MAX_PER_TYPE = 100;
const MAX_NAME_BYTES = 200;
const MAX_FAILING = 1000;
const NAMES_SHOWN = 10;

export const factsSchema = z.object({
  /** The test commands that ran on the default branch, and passed tests there. */
  commands: z.array(z.string()),
  failing: z.array(z.string()),
  /** The tests that failed and then passed on the same tree. */
  flaky: z.array(z.string()),
});
export type Facts = z.infer<typeof factsSchema>;

type FactScope = Pick<RepositoryScope, 'store' | 'repositoryId'>;

/** Records what the base commit's tests show, and returns the facts for this task. Null when learning is off. */
export async function factsAtBase(scope: TaskScope, baseline: TestRun): Promise<Facts | null> {
  const past = pastScopeOf(scope);
  if (!past) return null;
  const works = baseline.exitCode === 0 || baseline.tests.some(({ status }) => status === 'passed');
  const commands = cleanNames(works ? [baseline.command] : [], scope.secrets);
  const failing = cleanNames(failingIn(baseline).slice(0, MAX_FAILING), scope.secrets);
  const now = new Date();
  const { pins } = scope.task.state;
  // An older commit, another branch or a run that timed out says nothing about the repository's current state.
  if (mayRecordFacts(scope) && pins && pins.base === pins.trusted && baseline.exitCode !== null) {
    await replaceFacts(scope, 'commands', commands, now);
    await replaceFacts(scope, 'failing', failing, now);
  }
  const { flaky } = await knownFacts(past, past.before ?? now);
  const present = new Set(flaky.length > 0 ? baseline.tests.map(({ name }) => toKey(name)) : []);
  return { commands, failing, flaky: flaky.filter((name) => present.has(name)) };
}

/** Records flaky tests, except for an outsider's issue, which may have steered a change that made them flaky. */
export async function recordFlaky(scope: TaskScope, names: readonly string[]): Promise<void> {
  if (names.length === 0 || !mayRecordFacts(scope) || hasOutsiderText(scope.task)) return;
  await addFacts(scope, 'flaky', cleanNames(names, scope.secrets), new Date());
}

/** Reviews record no facts: they run anyone's code, and are the only tasks that can run a fork's. */
function mayRecordFacts({ task, recallScope }: TaskScope): boolean {
  return recallScope.type === 'live' && task.settings.learning && task.state.kind !== 'review';
}

function failingIn({ tests, loadFailures }: TestRun): string[] {
  const failed = tests.filter(({ status }) => status === 'failed').map(({ name }) => name);
  return [...loadFailures.flatMap(({ file }) => file ?? []), ...failed];
}

function cleanNames(names: readonly string[], secrets: readonly string[]): string[] {
  return [...new Set(masked(names, secrets).map(toKey))];
}

/** Names are database keys, so they must be short and free of NUL. */
function toKey(name: string): string {
  return cutBytes(exactLine(name), MAX_NAME_BYTES);
}

/** Adds facts, or renews those that exist. */
export async function addFacts(scope: FactScope, type: keyof Facts, names: string[], at: Date): Promise<void> {
  const { store, repositoryId } = scope;
  // Rows are locked in sorted order, so that two workers cannot deadlock.
  await sql`insert into facts select distinct ${repositoryId}::text, ${type}::text, name, ${at.toISOString()}::timestamptz
    from unnest(${names.slice(0, MAX_PER_TYPE)}::text[]) as name order by name
    on conflict (repository_id, type, name) do update set seen_at = excluded.seen_at`.execute(store.db);
  await sql`delete from facts where repository_id = ${repositoryId} and type = ${type} and name not in (
    select name from facts where repository_id = ${repositoryId} and type = ${type} and seen_at > ${expiryCutOff(at)}
    order by seen_at desc, name limit ${MAX_PER_TYPE})`.execute(store.db);
}

export async function replaceFacts(scope: FactScope, type: keyof Facts, names: string[], at: Date): Promise<void> {
  await addFacts(scope, type, names, at);
  await sql`delete from facts where repository_id = ${scope.repositoryId} and type = ${type}
    and name <> all(${names}::text[])`.execute(scope.store.db);
}

/** Returns the facts that were last observed by the given time and had not expired then, the latest first. */
export async function knownFacts({ store, repositoryId }: FactScope, at: Date): Promise<Facts> {
  const { rows } = await sql<{ type: string; name: string }>`select type, name from facts
    where repository_id = ${repositoryId} and seen_at > ${expiryCutOff(at)} and seen_at <= ${at.toISOString()}
    order by seen_at desc, name`.execute(store.db);
  const named = (type: keyof Facts): string[] => rows.filter((row) => row.type === type).map(({ name }) => name);
  return { commands: named('commands'), failing: named('failing'), flaky: named('flaky') };
}

function expiryCutOff(at: Date): string {
  return new Date(at.getTime() - EXPIRY_MS).toISOString();
}

/** The prompt text for a model that runs the tests. Empty when no test is failing or flaky. */
export function testAdvice({ failing, flaky }: Facts): string {
  return paragraphs(
    failing.length > 0 && `These already fail on the base commit:\n${bullets(failing, NAMES_SHOWN)}`,
    flaky.length > 0 &&
      `These have been flaky. If one fails, run it again; if it still fails, suspect your change:\n${bullets(flaky, NAMES_SHOWN)}`,
  );
}

/** The Markdown for `/agent learnings`. Null when there are no facts. */
export function describeFacts({ commands, failing, flaky }: Facts): string | null {
  const kinds = { 'Tests run with': commands, 'Failing on the default branch': failing, Flaky: flaky };
  const lines = Object.entries(kinds)
    .filter(([, names]) => names.length > 0)
    .map(([heading, names]) => {
      const shown = names.slice(0, NAMES_SHOWN).map((name) => code(name));
      return `${heading}: ${shown.join(', ')}${names.length > shown.length ? ' and more' : ''}`;
    });
  return lines.length > 0 ? paragraphs('**Repository facts**', bullets(lines)) : null;
}
