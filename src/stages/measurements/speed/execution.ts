// The rule that the benchmark executes the changed code. A mark in each changed function creates a folder when it runs.
import { randomUUID } from 'node:crypto';
import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import { markLines, markLoad } from '../../../languages/probes.ts';
import type { CodeFile } from '../../verify/code-changes.ts';
import { timeLimitFor } from '../../verify/frozen-runs.ts';
import type { Runner } from './runner.ts';

const LOOK_UP_MS = 60_000;

/** Null where marks cannot tell. It alters the runner's checkout, in which nothing can be timed afterwards. */
export async function executesChange(
  { mirror }: ProofContext,
  { files, red }: Measurement<'speed'>,
  runner: Runner,
  code: readonly CodeFile[],
): Promise<boolean | null> {
  const { checkout } = runner;
  const prefix = `${checkout.sandbox.home}/.redgreen-${randomUUID()}`;
  const [executed, loaded] = [`${prefix}-executed`, `${prefix}-loaded`];
  const succeeds = async (...argv: string[]): Promise<boolean> =>
    (await checkout.sandbox.run({ argv, timeoutMs: LOOK_UP_MS })).exitCode === 0;

  let isAllMarked = true;
  for (const { path, after, rows } of code) {
    const marks = await markLines(path, after, rows, executed);
    if (marks) await checkout.write(path, marks.content);
    isAllMarked &&= marks?.isComplete === true;
  }
  // A mark in the benchmark shows that marks work at all.
  const tree = await mirror.trees.files(checkout.tree);
  let hasControl = false;
  for (const { path } of files) {
    const content = await markLoad(path, (await tree.read(path)) ?? Buffer.alloc(0), loaded);
    if (content) await checkout.write(path, content);
    hasControl ||= content !== null;
  }

  if (await runner.build()) return null;
  await succeeds('rm', '-rf', executed, loaded);
  // A mark in a function that is called often slows the run down, but one call is enough.
  const { exitCode } = await runner.run(null, timeLimitFor(red.seconds));
  if (await succeeds('test', '-d', executed)) return true;
  const doMarksWork = exitCode === 0 && (!hasControl || (await succeeds('test', '-d', loaded)));
  return isAllMarked && doMarksWork ? false : null;
}
