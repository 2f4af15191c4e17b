// Upgrades the packages from npm and JSR that the `imports` of a root's `deno.json` name.
import { z } from 'zod';
import type { StepResult } from '../project.ts';
import { refused, type Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { parseJson } from '../test-run.ts';
import type { InstalledPackage, PackageTarget, Upgrader } from '../upgrades.ts';
import { DENO_CONFIGS, parseDenoConfig } from './deno-config.ts';
import { breakLoading, documentsOf } from './installed.ts';
import { restyled } from './ranges.ts';
import { substitutions } from './substitutions.ts';
import { canonicalName } from './upgrader.ts';

/** The registry, the name, the range, and a path inside the package. */
const SPECIFIER = /^((?:npm|jsr):\/?)((?:@[\w.-]+\/)?[\w.-]+)(?:@([^/]+))?(.*)$/;
const LOCKFILE = 'deno.lock';
const QUIET = { DENO_NO_UPDATE_CHECK: '1' };

const cacheSchema = z.object({ npmCache: z.string() });
const graphSchema = z.object({
  modules: z.array(z.object({ npmPackage: z.string().optional() })),
  npmPackages: z
    .record(z.string(), z.object({ name: z.string(), version: z.string(), registryUrl: z.url() }))
    .default({}),
  /** The exact version of each package from JSR, as `name@version`. */
  packages: z.record(z.string(), z.string()).default({}),
});

export const denoUpgrader: Upgrader = {
  canonicalName: (name) => canonicalName(name.replace(/^(?:npm|jsr):/, '')),
  installed,
  upgrade,
  substitutions,
  documents: async (session, copy) =>
    copy.location ? documentsOf(session, copy) : { changelog: null, declarations: null },
  // Only npm's packages lie in the cache as plain files, and a `node_modules` folder would be loaded in their place.
  breakLoading: async (session, copies) =>
    copies.every(({ location }) => location) &&
    (await session.output(['test', '-d', 'node_modules'])) === null &&
    breakLoading(session, copies),
};

/** Runs a line of Deno with the registries in reach. */
export function withRegistries(session: Session, line: string): Promise<StepResult> {
  return session.install(`env \${npm_config_registry:+NPM_CONFIG_REGISTRY="$npm_config_registry"} ${line}`, QUIET);
}

async function readConfig(session: Session): Promise<{ path: string; text: string; specifiers: string[] }> {
  for (const path of DENO_CONFIGS) {
    const text = await session.read(path);
    const specifiers = Object.values(parseDenoConfig(text ?? '')?.imports ?? {}).filter((it) => SPECIFIER.test(it));
    if (text !== null) return { path, text, specifiers };
  }
  return { path: 'deno.json', text: '', specifiers: [] };
}

/** The cache keeps every version that was ever fetched, so Deno is asked which ones the imports lead to. */
async function installed(session: Session, hasNetwork = false): Promise<InstalledPackage[] | null> {
  const { path, specifiers } = await readConfig(session);
  return session.withScratchFolder(async (folder) => {
    const [module, lock, graphFile] = [`${folder}/imports.ts`, `${folder}/${LOCKFILE}`, `${folder}/graph.json`];
    await session.write(module, Buffer.from(specifiers.map((it) => `import ${JSON.stringify(it)};\n`).join('')));
    await session.execute(`cp ${LOCKFILE} ${quote(lock)}`);
    const line = `deno info --json --config ${path} --lock=${quote(lock)} ${quote(module)} >${quote(graphFile)}`;
    await (hasNetwork ? withRegistries(session, line) : session.execute(line, { env: QUIET }));
    const graph = parseJson(graphSchema, (await session.read(graphFile)) ?? '');
    const cache = parseJson(cacheSchema, (await session.execute('deno info --json', { env: QUIET })).output);
    if (!graph || !cache) return null;
    const fromNpm = Object.entries(graph.npmPackages).map(([id, { name, version, registryUrl }]) => {
      const { host, pathname } = new URL(registryUrl);
      const location = `${cache.npmCache}/${host.replace(':', '_')}${pathname}${name}/${version}`;
      return { name, version, location, usedBy: graph.modules.some((it) => it.npmPackage === id) ? ['.'] : [] };
    });
    const fromJsr = [...new Set(Object.values(graph.packages))].map((id) => {
      const [, , name = '', version = ''] = SPECIFIER.exec(`jsr:${id}`) ?? [];
      return { name, version, location: '', usedBy: specifiers.some((it) => nameIn(it) === name) ? ['.'] : [] };
    });
    return [...fromNpm, ...fromJsr];
  });
}

function nameIn(specifier: string): string | undefined {
  return SPECIFIER.exec(specifier)?.[2];
}

/** Deno first finds the versions that are meant. It then locks the newest release that each rewritten range admits. */
async function upgrade(session: Session, targets: readonly PackageTarget[]): Promise<StepResult> {
  const { path, text, specifiers } = await readConfig(session);
  const unlisted = targets.find(({ name }) => !specifiers.some((it) => nameIn(it) === name));
  if (unlisted)
    return refused(
      'deno install',
      `With Deno, only what \`imports\` in ${path} names can be upgraded, and not ${unlisted.name}.`,
    );
  const lockfile = await session.read(LOCKFILE);
  const installWith = async (rangeOf: (target: PackageTarget, old: string) => string): Promise<StepResult> => {
    let edited = text;
    for (const specifier of specifiers) {
      const [, registry, name, range = '*', subpath] = SPECIFIER.exec(specifier) ?? [];
      const target = targets.find((it) => it.name === name);
      if (target)
        edited = edited.replaceAll(`"${specifier}"`, () => `"${registry}${name}@${rangeOf(target, range)}${subpath}"`);
    }
    await session.write(path, Buffer.from(edited));
    if (lockfile !== null) await session.write(LOCKFILE, Buffer.from(lockfile));
    return withRegistries(session, lockfile === null ? 'deno install --no-lock' : 'deno install');
  };

  const found = await installWith(({ version }) => (version === 'latest' ? '*' : version));
  if (!found.ok) return found;
  const copies = await installed(session, true);
  const step = await installWith(({ name }, range) => {
    const version = copies?.find((it) => it.name === name && it.usedBy.length > 0)?.version;
    return version ? restyled({ range, isPeer: false }, version) : range;
  });
  if (step.ok && lockfile !== null)
    await session.write(
      LOCKFILE,
      Buffer.from(withoutNewAddresses((await session.read(LOCKFILE)) ?? lockfile, lockfile)),
    );
  return step;
}

/** Deno writes a file's address where the registry is not the public one, and does without it if it is missing. */
export function withoutNewAddresses(lockfile: string, committed: string): string {
  return lockfile.replaceAll(/,\s*"tarball": ("[^"]*")/g, (field, address) =>
    committed.includes(address) ? field : '',
  );
}
