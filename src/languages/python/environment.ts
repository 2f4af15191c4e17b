import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { shownAs } from '../steps.ts';
import type { Manifests } from './manifests.ts';

/** Where uv and Poetry look for it too, so that a `setup` command of theirs fills the same one. */
export const VENV = '.venv';
export const PYTHON = `${VENV}/bin/python`;

const NO_PYTHON = 'Python 3 is not installed. Install python3 and its venv module on the machine that runs Redgreen.';

/** Makes the virtual environment, without pip, unless the checkout has it already. */
export async function prepareEnvironment(session: Session, manifests: Manifests): Promise<StepResult> {
  const script = await readFile(new URL('make_environment.py', import.meta.url), 'utf8');
  const words = [script, VENV, manifests.oldestPython, ...importRoots(manifests)].map(quote).join(' ');
  const made = await session.step(
    `command -v python3 >/dev/null || { echo ${quote(NO_PYTHON)}; exit 127; }; python3 -I -c ${words}`,
  );
  return shownAs(`python3 -m venv ${VENV}`, made);
}

/** Lets the environment work in a copy of the checkout at another path. What cannot be rewritten stays as it is. */
export async function relocateEnvironment(session: Session): Promise<void> {
  const script = await readFile(new URL('relocate.py', import.meta.url), 'utf8');
  await session.execute(`${PYTHON} -I -c ${quote(script)}`);
}

/** The folders that the repository's packages are imported from, relative to the checkout. */
export function importRoots({ paths, members }: Manifests): string[] {
  const modules = [...paths].filter((path) => path.endsWith('.py'));
  return ['.', ...members].flatMap((folder) => {
    const source = posix.join(folder, 'src');
    const isSourceLayout = !paths.has(`${source}/__init__.py`) && modules.some((path) => path.startsWith(`${source}/`));
    return isSourceLayout ? [source, folder] : [folder];
  });
}
