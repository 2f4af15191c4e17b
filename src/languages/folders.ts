import { posix } from 'node:path';
import type { TestResult, TestRun } from '../core/task/test-run.ts';
import type { TreeFiles } from '../lib/files.ts';
import type { Shell } from '../sandbox/types.ts';
import { headAndTail, MAX_MESSAGE_CHARS, MAX_OUTPUT_CHARS } from './output.ts';
import { asOperand, quote } from './shell-line.ts';

const ALL_TESTS = '(all tests)';

/** A subproject of a repository. Its folder is relative to the root, and is `.` for the root itself. */
export interface InFolder {
  readonly folder: string;
}

/** Returns a shell in the same sandbox that treats the folder as its checkout. */
export function shellIn(shell: Shell, folder: string): Shell {
  return {
    root: posix.join(shell.root, folder),
    home: shell.home,
    run: (command) => shell.run({ ...command, cwd: posix.join(folder, command.cwd ?? '.') }),
  };
}

/** The files under a folder, as if it were the root. */
export function filesIn(files: TreeFiles, folder: string): TreeFiles {
  return {
    entries: files.entries.flatMap((file) =>
      contains(folder, file.path) ? [{ ...file, path: relativeTo(folder, file.path) }] : [],
    ),
    read: (path) => files.read(posix.join(folder, path)),
    async *readMany(wanted): ReturnType<TreeFiles['readMany']> {
      const rootRelative = wanted.map((file) => ({ ...file, path: posix.join(folder, file.path) }));
      for await (const { file, bytes } of files.readMany(rootRelative)) {
        yield { file: { ...file, path: relativeTo(folder, file.path) }, bytes };
      }
    },
  };
}

export function relativeTo(folder: string, path: string): string {
  return folder === '.' ? path : path.slice(folder.length + 1) || '.';
}

/** Returns the innermost subproject that contains the path. */
export function ownerOf<T extends InFolder>(subprojects: readonly T[], path: string): T | undefined {
  const folderLength = ({ folder }: T): number => (folder === '.' ? 0 : folder.length);
  return subprojects
    .filter(({ folder }) => contains(folder, path))
    .sort((a, b) => folderLength(b) - folderLength(a))[0];
}

/**
 * Groups files by subproject, with paths relative to its folder, and omits subprojects that have none. An empty `files`
 * means "everything", so every subproject is returned. A subproject's own folder means everything in it.
 */
export function splitByOwner<T extends InFolder>(subprojects: readonly T[], files: readonly string[]): [T, string[]][] {
  const groups = subprojects.map((subproject): [T, string[]] => [
    subproject,
    files
      .filter((file) => ownerOf(subprojects, file) === subproject)
      .map((file) => relativeTo(subproject.folder, file)),
  ]);
  return groups
    .filter(([, ownedFiles]) => files.length === 0 || ownedFiles.length > 0)
    .map(([subproject, ownedFiles]) => [subproject, ownedFiles.includes('.') ? [] : ownedFiles]);
}

/** The tests that a subproject owns, with paths relative to its folder. */
export function testsOwnedBy<T extends { readonly file: string }>(
  owner: InFolder,
  subprojects: readonly InFolder[],
  tests: readonly T[],
): T[] {
  return tests
    .filter(({ file }) => ownerOf(subprojects, file) === owner)
    .map((test) => ({ ...test, file: relativeTo(owner.folder, test.file) }));
}

/** Returns the command as a person types it at the root. */
export function commandIn(folder: string, command: string): string {
  return folder === '.' ? command : `(cd ${quote(asOperand(folder))} && ${command})`;
}

/**
 * Merges the subprojects' runs, with paths and ids relative to the root. If some runs report individual tests, a run
 * with only an exit code becomes one test.
 */
export function joinRuns(
  command: string,
  level: TestRun['level'],
  runs: readonly (InFolder & { readonly run: TestRun })[],
): TestRun {
  // The exit code comes from the first run that timed out (null), or else from the first that failed.
  const failedRun = runs.find(({ run }) => run.exitCode === null) ?? runs.find(({ run }) => run.exitCode !== 0);
  const tests = runs.flatMap(({ folder, run }) =>
    (run.level === level ? run.tests : [asOneTest(run)]).map((test) => ({
      ...withPathFromRoot(folder, test),
      id: folder === '.' ? test.id : `${folder}/${test.id}`,
    })),
  );
  const incomplete = runs
    .map(({ folder, run }) => run.incomplete && (folder === '.' ? run.incomplete : `In ${folder}, ${run.incomplete}`))
    .find(Boolean);
  const output = runs.map(({ folder, run }) => `In ${folder}:\n${run.output}`).join('\n\n');
  return {
    command,
    level,
    exitCode: failedRun ? failedRun.run.exitCode : 0,
    tests,
    loadFailures: runs.flatMap(({ folder, run }) => run.loadFailures.map((it) => withPathFromRoot(folder, it))),
    failureType: failedRun?.run.failureType ?? null,
    incomplete: incomplete ?? null,
    output: headAndTail(output, MAX_OUTPUT_CHARS),
  };
}

/** Whether this result stands for all the tests of a project that gives only an exit code. */
export function isExitCodeOnly({ id, file }: TestResult): boolean {
  return file === null && posix.basename(id) === ALL_TESTS;
}

/** Whether the path lies in one of the projects that these results show to give only an exit code. */
export function isInExitCodeProject(tests: readonly TestResult[], path: string): boolean {
  return tests.some((test) => isExitCodeOnly(test) && contains(posix.dirname(test.id), path));
}

function contains(folder: string, path: string): boolean {
  return folder === '.' || `${path}/`.startsWith(`${folder}/`);
}

function withPathFromRoot<T extends { readonly file: string | null }>(folder: string, it: T): T {
  return { ...it, file: it.file && (posix.isAbsolute(it.file) ? it.file : posix.join(folder, it.file)) };
}

function asOneTest({ command, failureType, output }: TestRun): TestResult {
  const failure = failureType && { type: failureType, message: headAndTail(output, MAX_MESSAGE_CHARS) };
  return { id: ALL_TESTS, name: command, file: null, status: failure ? 'failed' : 'passed', failure };
}
