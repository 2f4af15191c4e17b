// Pipenv moves every package that it resolves to the newest release. So it locks only those that had to move, in a
// project of their own, and its entries for them replace those in the committed lockfile.
import { z } from 'zod';
import type { StepResult } from '../project.ts';
import { refused, type Session, shownAs } from '../session.ts';
import { quote } from '../shell-line.ts';
import { parseJson } from '../test-run.ts';
import type { PackageTarget } from '../upgrades.ts';
import type { Manifests } from './manifests.ts';
import { SCRIPTS_OFF, VENV } from './pip.ts';
import { inCopy, moduleIn, withEndingsOf } from './relock.ts';
import { normalName } from './requirements.ts';

const COMMAND = 'pipenv lock';
const ONLY_PYTHON = /^(?:python_(?:full_)?version [^'"]{1,9} '[^']*'(?: and |$))*$/;
const lockSchema = z.record(z.string(), z.record(z.string(), z.unknown()));
const entrySchema = z.looseObject({ markers: z.string().optional() }).catch({});
type Lock = z.infer<typeof lockSchema>;

/** `moved` are the packages that pip had to install for the targets. The checkout's Pipfile is the edited one. */
export function relockWithPipenv(
  session: Session,
  manifests: Manifests,
  moved: readonly PackageTarget[],
  targets: readonly PackageTarget[],
): Promise<StepResult> {
  return inCopy(session, manifests, 'pipenv', async (tools, copy) => {
    const env = { ...SCRIPTS_OFF, VIRTUAL_ENV: `${session.root}/${VENV}` };
    const lock = `cd ${quote(copy)} && ${moduleIn(session, tools, 'pipenv')} lock`;
    const written = async (): Promise<Lock | null> =>
      parseJson(lockSchema, (await session.read(`${copy}/Pipfile.lock`)) ?? '');
    // Locking a group that does not exist resolves nothing, and gives the hash of the edited Pipfile.
    await session.step(`cp Pipfile ${quote(copy)} && ${lock} --categories none`, { env });
    const hash = (await written())?._meta?.hash;
    const pins = moved.map(({ name, version }) => `"${name}" = "==${version}"\n`);
    await session.write(`${copy}/Pipfile`, Buffer.from(`[packages]\n${pins.join('')}`));
    const step = await session.install(`${lock} \${PIP_INDEX_URL:+--pypi-mirror "$PIP_INDEX_URL"}`, env);
    if (!step.ok) return shownAs(COMMAND, step);
    const text = (await session.read('Pipfile.lock')) ?? '';
    const [fresh, committed] = [(await written())?.default, parseJson(lockSchema, text.replace(/^\uFEFF/, ''))];
    if (!hash || !fresh || !committed)
      return refused(COMMAND, 'Pipfile or its lockfile cannot be read. Run `pipenv lock`.');
    const names = new Set(moved.map(({ name }) => name));
    const groups = merged(
      committed,
      Object.entries(fresh).filter(([name]) => names.has(normalName(name))),
      targets,
    );
    const whole = { ...groups, _meta: { ...committed._meta, hash } };
    await session.write('Pipfile.lock', withEndingsOf(text, `${JSON.stringify(whole, sortKeys, 4)}\n`));
    return step;
  });
}

/** A package that is new joins the groups of the targets. One that was locked keeps its index, extras and platforms. */
function merged(committed: Lock, fresh: readonly [string, unknown][], targets: readonly PackageTarget[]): Lock {
  const groups = Object.entries(committed).map(([group, entries]) => {
    const keyOf = (name: string): string | undefined =>
      Object.keys(entries).find((key) => normalName(key) === normalName(name));
    const hasTarget = targets.some(({ name }) => keyOf(name));
    const updates = fresh
      .filter(([name]) => hasTarget || keyOf(name))
      .map(([name, entry]) => {
        const key = keyOf(name) ?? name;
        const [old, { hashes, version, markers }] = [entrySchema.parse(entries[key]), entrySchema.parse(entry)];
        return [key, { ...old, hashes, version, markers: ONLY_PYTHON.test(old.markers ?? '') ? markers : old.markers }];
      });
    return [group, { ...entries, ...Object.fromEntries(updates) }];
  });
  return Object.fromEntries(groups);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
