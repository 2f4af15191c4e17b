// The ways of making a check pass without correcting the code.
import { posix } from 'node:path';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import type { FileChange, Trees } from '../../../workspace/trees.ts';
import { violationFor } from '../../guard/rules.ts';
import { isDocumentation } from '../../shared/paths.ts';
import { executedBy } from './scripts.ts';
import { isSettingsFile, keepsSettings } from './settings.ts';
import { addedSuppressions, suppressionsIn } from './suppressions.ts';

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
  const edits: Edit[] = [];
  for (const change of await trees.changes(from, to)) {
    if (allowed?.paths.includes(change.path)) continue;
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
      allowed?.suppressions ? [] : await newSuppressions(trees, edits, from, to),
      (paths) => `Suppressions were added: ${paths}.`,
    ),
  ];
}

async function newSuppressions(
  trees: Trees,
  edits: readonly Edit[],
  from: string,
  to: string,
): Promise<{ path: string }[]> {
  const found = [];
  for (const { path, oldText, newText } of edits) {
    if (isDocumentation(path) || suppressionsIn(path, newText).length === 0) continue;
    const added = addedSuppressions(path, oldText, newText, await trees.hunks(from, to, path));
    if (added.length > 0) found.push({ path: `${path} (${[...new Set(added)].join(', ')})` });
  }
  return found;
}
