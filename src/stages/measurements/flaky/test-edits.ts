// A flaky test's fix may edit the test. This finds the edits that would make it pass without a fix.

import type { Assertion, Value } from '../../../languages/checks/assertions.ts';
import { type Checks, type Escape, readChecks } from '../../../languages/checks/read.ts';
import type { Project } from '../../../languages/project.ts';
import { shorten } from '../../../lib/text.ts';
import type { FileChange, Trees } from '../../../workspace/trees.ts';
import { isDocumentation } from '../../shared/paths.ts';
import { splitTests } from '../../shared/test-hunks.ts';

const MAX_QUOTED_CHARS = 100;
/** The plugins and settings by which a runner tries a failed test again. */
const RUNNER_RETRY =
  /retryTimes|\bthis\.retries\(|rerun-?fail|\bmark\.flaky\b|^\s*["']?flaky["']?\s*(?:[=<>~,]|$)|until-pass|(?:test|jest|mocha)-retr(?:y|ies)|rerunner/gim;
/** In code, these may be another program's flags. */
const RETRY_FLAG = /--(?:retry|retries|reruns?)\b/g;
const ESCAPES: Record<Escape['kind'], { readonly noun: string; readonly isRefused: boolean }> = {
  skip: { noun: 'a mark that skips a test or expects it to fail', isRefused: true },
  retry: { noun: 'a retry', isRefused: true },
  exit: { noun: 'an early end', isRefused: true },
  swallow: { noun: 'a handler around an assertion', isRefused: true },
  handler: { noun: 'a handler that may hide a failure', isRefused: false },
  loop: { noun: 'a loop that may try until it succeeds', isRefused: false },
  overwrite: { noun: 'a second value for what is asserted', isRefused: false },
};

/** Each finding is a sentence. */
export interface Findings {
  /** No fix needs these. */
  readonly refusals: string[];
  /** A fix may need these, but the test's passing then proves nothing. */
  readonly doubts: string[];
}

/** `edited` lists the test files of `from` that differ in `to`. */
export async function reviewTestEdits(
  trees: Trees,
  project: Project,
  from: string,
  to: string,
  ignored: readonly string[] = [],
): Promise<Findings & { edited: string[] }> {
  const isJudged = ({ path }: FileChange): boolean => !ignored.includes(path) && !isDocumentation(path);
  const findings: Findings[] = [];
  for (const { path, before, after } of (await trees.changes(from, to)).filter(isJudged)) {
    const patterns = project.isSource(path) ? [RUNNER_RETRY] : [RUNNER_RETRY, RETRY_FLAG];
    const retriesIn = async (entry: FileChange['after']): Promise<string[]> => {
      const text = String(await trees.content(entry));
      return patterns.flatMap((pattern) => text.match(pattern) ?? []);
    };
    const [retry] = without(await retriesIn(after), await retriesIn(before), (a, b) => a === b);
    if (retry) findings.push({ refusals: [`${path} makes the runner retry tests, by ${quoted(retry)}.`], doubts: [] });
  }
  // A new file counts too, since its hooks and helpers may act on the old tests.
  const tests = (await splitTests(trees, project, from, to)).tests.filter(({ path }) => !ignored.includes(path));
  for (const { path, before, after } of tests) {
    findings.push(await compareChecks(path, before && (await trees.content(before)), await trees.content(after)));
  }
  return {
    edited: tests.flatMap(({ path, before }) => (before ? path : [])),
    refusals: findings.flatMap(({ refusals }) => refusals),
    doubts: findings.flatMap(({ doubts }) => doubts),
  };
}

/** `before` is null for a new file. */
export async function compareChecks(path: string, before: Buffer | null, after: Buffer): Promise<Findings> {
  const [old, current] = [await readChecks(path, before ?? Buffer.alloc(0)), await readChecks(path, after)];
  if (!old || !current) {
    return { refusals: [], doubts: before ? [`Redgreen cannot tell whether the edit of ${path} weakens a test.`] : [] };
  }
  const findings: Findings = { refusals: [], doubts: [] };
  const [lost] = lostAssertions(old, current);
  if (lost && current.assertions.length < old.assertions.length) {
    findings.refusals.push(`${path} loses the assertion ${quoted(lost.text)}.`);
  } else if (lost) findings.doubts.push(`${path} alters the assertion ${quoted(lost.text)}, or when it runs.`);

  const isSame = (a: Value, b: Value): boolean => a.name === b.name && a.text === b.text;
  const [value] = without(old.values, current.values, isSame);
  if (value) findings.doubts.push(`${path} alters \`${value.name}\`, which an assertion uses.`);

  const isInOldCode = ({ test }: Escape): boolean => test === null || old.titles.includes(test);
  const isSameEscape = (a: Escape, b: Escape): boolean => a.kind === b.kind && a.text === b.text && a.test === b.test;
  for (const { kind, text } of without(current.escapes.filter(isInOldCode), old.escapes, isSameEscape)) {
    // Where tests already speak of retries, those may be what the code under test does.
    const isRefused = ESCAPES[kind].isRefused && !(kind === 'retry' && old.escapes.some((it) => it.kind === kind));
    findings[isRefused ? 'refusals' : 'doubts'].push(`${path} gains ${ESCAPES[kind].noun}: ${quoted(text)}.`);
  }
  return findings;
}

/** An assertion is kept if its text is there with no new guard around it. */
function lostAssertions(old: Checks, current: Checks): Assertion[] {
  const fewestGuardsFirst = old.assertions.toSorted((a, b) => a.guards.length - b.guards.length);
  return without(
    fewestGuardsFirst,
    current.assertions,
    (was, is) => was.text === is.text && is.guards.every((guard) => was.guards.includes(guard)),
  );
}

/** The items that are left once each of the others has cancelled one that it matches. */
function without<T>(items: readonly T[], others: readonly T[], matches: (item: T, other: T) => boolean): T[] {
  const unused = [...others];
  return items.filter((item) => {
    const index = unused.findIndex((other) => matches(item, other));
    if (index >= 0) unused.splice(index, 1);
    return index < 0;
  });
}

/** Closes the spaces between the tokens of a normalised text. */
function quoted(text: string): string {
  return `\`${shorten(text.trim().replaceAll(/ ?([.([]) ?| (?=[)\]])/g, '$1'), MAX_QUOTED_CHARS)}\``;
}
