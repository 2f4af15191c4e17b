// The virtual environment's pip.
import { readFile } from 'node:fs/promises';
import type { StepResult } from '../project.ts';
import { type Session, shownAs, withRemedy } from '../session.ts';
import { quote } from '../shell-line.ts';
import { isFolder, isFromIndex, nameOf } from './requirements.ts';

/** uv, Poetry, PDM and Pipenv use this folder too, so a `setup` command that calls them installs into it. */
export const VENV = '.venv';
export const PYTHON = `${VENV}/bin/python`;

/** Installing a wheel runs none of its code, while building one does. */
export const SCRIPTS_OFF = {
  PIP_ONLY_BINARY: ':all:',
  UV_NO_BUILD: '1',
  POETRY_INSTALLER_ONLY_BINARY: ':all:',
  PDM_ONLY_BINARY: ':all:',
};
const QUIET = { PIP_DISABLE_PIP_VERSION_CHECK: '1', PIP_NO_INPUT: '1', PIP_NO_CACHE_DIR: '1', PIP_PROGRESS_BAR: 'off' };

const NO_PIP = "Python's ensurepip module is missing. Install python3-venv on the machine that runs Redgreen.";
const PINS_REJECTED = /ResolutionImpossible|conflicting dependencies|No matching distribution/;
const NOT_PINNED = 'The locked versions of the Python packages do not install, so others were used.';
/** The last line of `dated_pip.py`, if it fell back. */
const NOT_DATED = /Some Python packages of [\d-]{10} [a-z ]{1,40}, so today's were used\.$/;
const FAILED_CLONE =
  /git clone [^\n]{0,100}?((?:https?|ssh|git):\/\/[^\s'"]{1,300}).{0,500}(?:did not run|exit (?:status|code)|Check the logs)/;

/**
 * `wheels` runs no package's code. `any` builds from source where it must, and `dated` also prefers the releases that
 * existed when an old commit was made.
 */
export type Releases = 'wheels' | 'any' | 'dated';

export async function pip(session: Session, words: readonly string[], releases: Releases): Promise<StepResult> {
  const ready = await ensurePip(session);
  if (!ready.ok) return ready;
  const operands = words.map(quote).join(' ');
  // Use isolated mode (`-I`), or a `pip.py` in the checkout would run in place of pip.
  const program = releases === 'dated' ? await ownScript('dated_pip.py') : `${PYTHON} -I -m pip`;
  const env = { ...QUIET, ...(releases === 'wheels' && SCRIPTS_OFF) };
  const result = await session.install(`${program} install ${operands}`, env, (it) => NOT_DATED.exec(it)?.[0] ?? null);
  return withRemedy(shownAs(`pip install ${operands}`, result), remedyFor);
}

/** The pip that comes with an old Python knows neither today's wheels nor how to resolve a conflict, so it is updated. */
export async function ensurePip(session: Session): Promise<StepResult> {
  const command = `${PYTHON} -I -m ensurepip --default-pip`;
  const isOld = `${PYTHON} -I -c 'import pip, sys; sys.exit(int(pip.__version__.split(".")[0]) >= 21)'`;
  const lines = [
    `[ ! -e ${VENV}/bin/pip ] || exit 0`,
    `${command} || { echo ${quote(NO_PIP)}; exit 127; }`,
    `if ${isOld}; then ${PYTHON} -I -m pip install --no-cache-dir --only-binary :all: 'pip>=21'; fi`,
  ];
  // pip 18 crashes on `PIP_NO_CACHE_DIR`.
  return shownAs(command, await session.install(lines.join('; '), { PIP_DISABLE_PIP_VERSION_CHECK: '1' }));
}

/** Installs at the lockfile's versions, and retries without them if they no longer fit the manifest. */
export async function installPinned(
  session: Session,
  wanted: readonly string[],
  pins: readonly string[],
  releases: Releases,
): Promise<StepResult> {
  const requirements = wanted.filter((requirement) => !requirement.trim().startsWith('-'));
  // A copy of one of the repository's own packages would hide every later change to it.
  const words = requirements.flatMap((it) => (isFolder(it) ? ['-e', it] : it));
  if (words.length === 0) return { ok: true };
  if (pins.length === 0) return pip(session, words, releases);
  const direct = new Set(requirements.filter((it) => !isFromIndex(it)).map(nameOf));
  const constraints = `${VENV}/locked.txt`;
  await session.write(constraints, Buffer.from(pins.filter((pin) => !direct.has(nameOf(pin))).join('\n')));
  const locked = await pip(session, ['-c', constraints, ...words], releases);
  if (locked.ok || !PINS_REJECTED.test(locked.output)) return locked;
  return session.asFallback(await pip(session, words, releases), NOT_PINNED);
}

/** The start of a command that runs one of the scripts in this folder. */
export async function ownScript(name: string, python: string = PYTHON): Promise<string> {
  return `${python} -I -c ${quote(await readFile(new URL(name, import.meta.url), 'utf8'))}`;
}

function remedyFor(output: string): string | null {
  const address = URL.parse(FAILED_CLONE.exec(output)?.[1] ?? '');
  if (!address) return null;
  return (
    `A requirement comes from the git repository ${address.host}${address.pathname}, which could not be cloned. ` +
    'An install reaches only the package registries. Require a published release, or have the operator allow ' +
    `${address.hostname} in \`AGENT_EGRESS_ALLOW\` and use an https address.`
  );
}
