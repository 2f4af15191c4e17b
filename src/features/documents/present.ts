import { posix } from 'node:path';
import type { StageContext } from '../../core/runner/stage.ts';
import { officeFormatOf } from '../../core/task/document.ts';
import { pinsOf } from '../../core/task/selectors.ts';
import { requestText } from '../../stages/shared/sections.ts';
import { type Opened, openDocument } from './office/read.ts';

const MAX_SHOWN = 5;

/** An Office file that is there already. No tool can read one, so the writer is shown its text. */
export interface Present {
  readonly path: string;
  /** `own`: the pull request brings it. `named`: the request names it. `base`: the other side of a conflict. */
  readonly role: 'own' | 'named' | 'base';
  /** Whether the base commit lacks it. */
  readonly isNew: boolean;
  readonly opened: Opened;
}

/** The pull request's own come first. */
export async function presentDocuments({ task, state, mirror: { trees } }: StageContext): Promise<Present[]> {
  const { base, startTree } = pinsOf(state);
  const [files, baseFiles] = [await trees.files(startTree), await trees.files(base)];
  const changed = (await trees.changes(base, startTree)).map(({ path }) => path);
  const asked = requestText(task)
    .map(({ text }) => text?.toLowerCase())
    .join('\n');
  const paths = files.entries.flatMap(({ path, isLinked }) => (isLinked ? [] : path)).filter(officeFormatOf);
  const own = paths.filter((path) => changed.includes(path) || state.conflicts.includes(path));
  const named = paths.filter((path) => !own.includes(path) && asked.includes(posix.basename(path).toLowerCase()));
  const wanted = [
    ...own.map((path) => ({ path, role: 'own' as const })),
    ...(state.kind === 'update' ? state.conflicts : []).map((path) => ({ path, role: 'base' as const })),
    ...named.map((path) => ({ path, role: 'named' as const })),
  ];

  const present: Present[] = [];
  for (const { path, role } of wanted.slice(0, MAX_SHOWN)) {
    const [format, bytes] = [officeFormatOf(path), await (role === 'base' ? baseFiles : files).read(path)];
    const isNew = !baseFiles.entries.some((entry) => entry.path === path);
    if (format && bytes) present.push({ path, role, isNew, opened: await openDocument(format, bytes) });
  }
  return present;
}

export function describePresent({ path, role, opened }: Present): string {
  const label = { own: 'as it now stands', named: 'which the request names', base: 'as the base branch has it' }[role];
  return `${path}, ${label}:\n${'text' in opened ? opened.text : `(Not shown: ${opened.problem}.)`}`;
}
