import { posix } from 'node:path';
import type { StageContext } from '../../core/runner/stage.ts';
import type { EditWorkspace } from '../../stages/shared/edit-workspace.ts';

/** How long a chain of new files that import each other is followed. */
const MAX_ROUNDS = 4;
const IMPORT = /^\+\s*(?:(?:pub )?mod|import|from|use|source|\.|#include)\s|\b(?:from|require\w*|import)[\s(]{0,3}["']/;

/**
 * The new files of an agent that gave no report: source files that its edits import. Whatever else it left is taken
 * for scratch, and hidden files for its own.
 */
export async function neededFiles({ mirror }: StageContext, workspace: EditWorkspace): Promise<string[]> {
  const needed: string[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const taken = await workspace.collectChanges(needed);
    if ('problem' in taken) break;
    const lines = (await mirror.trees.diff(workspace.checkout.tree, taken.tree)).split('\n');
    const imports = lines.filter((line) => line.startsWith('+') && IMPORT.test(line));
    const words = new Set(imports.flatMap((line) => line.split(/[^\p{L}\p{N}_-]+/u)));
    const found = (await workspace.forgotten(taken.tree)).filter(
      (path) => words.has(posix.parse(path).name) && workspace.project.isSource(path) && !/(^|\/)\./.test(path),
    );
    if (found.length === 0) break;
    needed.push(...found);
  }
  return needed;
}
