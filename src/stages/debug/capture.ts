import { clip } from '../../agent/clip.ts';
import type { Failure, FrozenTests } from '../../core/task/evidence.ts';
import type { Capture, Project } from '../../languages/project.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { runnable } from '../shared/red.ts';

const MAX_CAPTURES = 3;
const MAX_CAPTURE_CHARS = 1500;

/** The test files to run again. None means all, for a failure that names no file. */
export function failingFiles(
  project: Project,
  files: TreeFiles,
  failure: Failure,
  frozen: FrozenTests | null,
): string[] {
  if (frozen && !failure.frozenPassed) return runnable(project, frozen.files);
  return runnable(project, files.entries).filter((path) => failure.detail.includes(path));
}

/** Tests that the failure names come first: the others in their files may have failed before the change too. */
export function describeCaptures(captures: readonly Capture[], failure: Failure): string {
  const named = captures.filter(({ test }) => failure.detail.includes(test));
  return (named.length > 0 ? named : captures)
    .slice(0, MAX_CAPTURES)
    .map((capture) => clip(describe(capture), MAX_CAPTURE_CHARS, ''))
    .join('\n\n');
}

function describe({ test, error, frames }: Capture): string {
  const lines = frames.flatMap(({ path, line, function: name, code, variables }) => [
    `${path}:${line}${name && ` in ${name}`}: ${code}`,
    ...variables.map((variable) => `  ${variable.name} = ${variable.value}`),
  ]);
  return [`"${test}" threw: ${error}`, ...lines].join('\n');
}
