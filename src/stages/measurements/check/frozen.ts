// The ways of making a check pass without correcting the code.
import { posix } from 'node:path';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import type { FileChange, Trees } from '../../../workspace/trees.ts';
import { violationFor } from '../../guard/rules.ts';
import { isSettingsFile, keepsSettings } from '../settings.ts';
import { newSuppressions } from '../suppressions.ts';
import { executedBy } from './scripts.ts';

/** A script in such a folder may import its neighbours. Elsewhere they are likelier to be the program itself. */
const TOOLS_FOLDER = /^(?:.*\/)?(?:scripts?|tools?|tooling|tasks|hack|ci|build|lint\w*)\//;

interface Edit extends FileChange {
  readonly oldText: string;
  readonly newText: string;
}

/** Says how the edits from one tree to another weaken the check, beyond what the request allows. */
export async function weakenings(
  trees: Trees,
  { command, red, allowed }: Measurement<'check'>,
  from: string,
  to: string,
): Promise<string[]> {
  const isFrozen = (path: string): boolean => !allowed?.paths.includes(path);
  const edits: Edit[] = [];
  for (const change of await trees.changes(from, to)) {
    if (!isFrozen(change.path)) continue;
    const [oldText, newText] = [String(await trees.content(change.before)), String(await trees.content(change.after))];
    edits.push({ ...change, oldText, newText });
  }
  const executed = await executedBy(await trees.files(from), command);
  const toolFolders = [...executed].flatMap((path) => TOOLS_FOLDER.exec(path) ?? []);
  const isReported = (path: string): boolean => red.output.includes(posix.basename(path));
  const definesCheck = ({ path, oldText, newText }: Edit): boolean =>
    isSettingsFile(path)
      ? !keepsSettings(path, oldText, newText)
      : executed.has(path) || (toolFolders.some((folder) => path.startsWith(folder)) && !isReported(path));
  return [
    ...violationFor(
      edits.filter(definesCheck),
      (paths) => `What \`${command}\` runs, or its settings, changed in ${paths}.`,
    ),
    ...violationFor(
      edits.filter(({ path, after }) => after === null && isReported(path)),
      (paths) => `Files that \`${command}\` reports were deleted or renamed: ${paths}.`,
    ),
    ...violationFor(
      allowed?.suppressions ? [] : await newSuppressions(trees, from, to, isFrozen),
      (paths) => `Suppressions were added: ${paths}.`,
    ),
  ];
}
