import { posix } from 'node:path';
import type { TestResult, TestRun } from '../core/task/test-run.ts';
import type { TreeFiles } from '../lib/files.ts';
import type { Shell } from '../sandbox/types.ts';
import { headAndTail, MAX_MESSAGE_CHARS, MAX_OUTPUT_CHARS } from './output.ts';
import { asOperand, quote } from './shell-line.ts';

/** A part of a repository. Its folder is relative to the root, which is `.`. */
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
      const whole = wanted.map((file) => ({ ...file, path: posix.join(folder, file.path) }));
      for await (const { file, bytes } of files.readMany(whole)) {
        yield { file: { ...file, path: relativeTo(folder, file.path) }, bytes };
      }
    },
  };
}

export function relativeTo(folder: string, path: string): string {
  return folder === '.' ? path : path.slice(folder.length + 1) || '.';
}

/** Returns the innermost part that contains the path. */
export function ownerOf<T extends InFolder>(parts: readonly T[], path: string): T | undefined {
  const depth = ({ folder }: T): number => (folder === '.' ? 0 : folder.length);
  return parts.filter(({ folder }) => contains(folder, path)).sort((a, b) => depth(b) - depth(a))[0];
}

/** Pairs each part with its files, relative to its folder. Without files, it returns every part. */
export function splitByOwner<T extends InFolder>(parts: readonly T[], files: readonly string[]): [T, string[]][] {
  const shares = parts.map((part): [T, string[]] => [
    part,
    files.filter((file) => ownerOf(parts, file) === part).map((file) => relativeTo(part.folder, file)),
  ]);
  return shares.filter(([, own]) => files.length === 0 || own.length > 0);
}

/** Returns the command as a person types it at the root. */
export function commandIn(folder: string, command: string): string {
  return folder === '.' ? command : `(cd ${quote(asOperand(folder))} && ${command})`;
}

/**
 * Joins runs into one, with paths and ids relative to the root. Beside per-test results, a bare exit code counts as one
 * test.
 */
export function joinRuns(
  command: string,
  level: TestRun['level'],
  parts: readonly (InFolder & { readonly run: TestRun })[],
): TestRun {
  const worst = parts.find(({ run }) => run.exitCode === null) ?? parts.find(({ run }) => run.exitCode !== 0);
  const tests = parts.flatMap(({ folder, run }) =>
    (run.level === level ? run.tests : [asOneTest(run)]).map((test) => ({
      ...withPathFromRoot(folder, test),
      id: folder === '.' ? test.id : `${folder}/${test.id}`,
    })),
  );
  const incomplete = parts
    .map(({ folder, run }) => run.incomplete && (folder === '.' ? run.incomplete : `In ${folder}, ${run.incomplete}`))
    .find(Boolean);
  const output = parts.map(({ folder, run }) => `In ${folder}:\n${run.output}`).join('\n\n');
  return {
    command,
    level,
    exitCode: worst ? worst.run.exitCode : 0,
    tests,
    loadFailures: parts.flatMap(({ folder, run }) => run.loadFailures.map((it) => withPathFromRoot(folder, it))),
    failureType: worst?.run.failureType ?? null,
    incomplete: incomplete ?? null,
    output: headAndTail(output, MAX_OUTPUT_CHARS),
  };
}

function contains(folder: string, path: string): boolean {
  return folder === '.' || `${path}/`.startsWith(`${folder}/`);
}

function withPathFromRoot<T extends { readonly file: string | null }>(folder: string, it: T): T {
  return { ...it, file: it.file && (posix.isAbsolute(it.file) ? it.file : posix.join(folder, it.file)) };
}

function asOneTest({ command, failureType, output }: TestRun): TestResult {
  const failure = failureType && { type: failureType, message: headAndTail(output, MAX_MESSAGE_CHARS) };
  return { id: '(all tests)', name: command, file: null, status: failure ? 'failed' : 'passed', failure };
}
