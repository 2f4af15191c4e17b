// Chooses the test files that are likeliest to show what a change broke.
import { posix } from 'node:path';
import { z } from 'zod';
import type { ProofContext } from '../../core/runner/stage.ts';
import { defineNote } from '../../core/task/notes.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import type { Comparison } from '../shared/test-results.ts';

/** Nearly every test may import a central file, so only the nearest are taken. */
const IMPORTERS = { share: 0.05, atLeast: 3, atMost: 200 };
const MAX_FAILED_FILES = 20;

/** The test files of a slow suite that a change of this task has broken. The latest come first. */
export const failedFiles = defineNote('failedTestFiles', z.array(z.string()));

export async function noteFailedFiles({ saveNotes }: ProofContext, suite: Comparison): Promise<void> {
  const files = [...suite.broken, ...suite.unloaded, ...suite.gone].flatMap(({ file }) => file ?? []);
  await saveNotes((state) =>
    failedFiles.write([...new Set([...files, ...(failedFiles.read(state) ?? [])])].slice(0, MAX_FAILED_FILES)),
  );
}

/** The test files that changed, failed before, are named after a changed file, or are among the nearest to import one. */
export async function affectedTests(context: ProofContext, project: Project): Promise<string[]> {
  const { mirror, state } = context;
  const { tree } = changeOf(state);
  const changed = (await mirror.trees.changes(pinsOf(state).base, tree)).map(({ path }) => path);
  const known = new Set([...changed, ...(failedFiles.read(state) ?? [])]);
  const tests = (await mirror.trees.files(tree)).entries
    .flatMap(({ path, isLinked }) => (isLinked ? [] : path))
    .filter((path) => project.isRunnableTest(path) || (known.has(path) && project.inlineTests?.mayBeIn(path)));

  const words = (path: string): string[] => posix.parse(path).name.toLowerCase().split(/[._-]/);
  const stems = changed.filter((path) => project.isSource(path)).map(words);
  const isNamed = (path: string): boolean => stems.some((stem) => stem.every((word) => words(path).includes(word)));
  const limit = Math.min(Math.max(tests.length * IMPORTERS.share, IMPORTERS.atLeast), IMPORTERS.atMost);
  const nearest = new Set((await testsThatUse(context, changed, tests)).slice(0, limit));
  return tests.filter((path) => known.has(path) || isNamed(path) || nearest.has(path));
}

/** The nearest come first. */
async function testsThatUse(
  { codeMap, state }: ProofContext,
  changed: readonly string[],
  tests: readonly string[],
): Promise<string[]> {
  const importers = (await (await codeMap?.(changeOf(state).tree))?.importers(changed)) ?? [];
  const isTest = new Set(tests);
  // A Go test uses the files of its package without importing them.
  const goTests = Map.groupBy(
    tests.filter((path) => path.endsWith('.go')),
    (path) => posix.dirname(path),
  );
  const users = [...changed, ...importers].flatMap((path) =>
    isTest.has(path) ? [path] : (path.endsWith('.go') && goTests.get(posix.dirname(path))) || [],
  );
  return [...new Set(users)].filter((path) => !changed.includes(path));
}
