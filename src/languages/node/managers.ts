import semver from 'semver';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import type { Manifest } from './manifest.ts';

/** One package manager's command lines. */
export interface Manager {
  readonly name: 'npm' | 'pnpm' | 'yarn' | 'bun';
  /** The package in the registry that holds it. Null for one that comes with its runtime. */
  readonly release: string | null;
  /** The versions of the runtime's own copy that make fetching `release` needless. */
  readonly accepts?: string;
  readonly lockfiles: readonly string[];
  /** Installs exactly what the lockfile says. */
  readonly frozen: string;
  /** How it says that the lockfile does not fit the manifest. */
  readonly rejection: RegExp;
  /** Installs what the manifest asks for, and keeps what is in place. */
  readonly loose: string;
  readonly withoutLockfile: string;
  readonly add: string;
  /** Brings the lockfile and the environment into line with the manifests. */
  readonly relock: string;
  /** Takes names, and moves those packages within the ranges that other packages give. Yarn and bun have none. */
  readonly refresh?: string;
  readonly scriptsOff: string;
  /** Whether it fetches the lockfile's addresses as they stand, whatever registry it is set to. */
  readonly followsAddresses?: boolean;
  /** Shell assignments for each of its runs. */
  readonly variables?: string;
  /** Shell that rewrites its arguments while scripts are off, where a variable alone does not stop every script. */
  readonly enforceScriptsOff?: string;
}

const NPM: Manager = {
  name: 'npm',
  release: null,
  lockfiles: ['npm-shrinkwrap.json', 'package-lock.json'],
  frozen: 'npm ci',
  rejection: /\b(?:EUSAGE|ELOCKVERIFY|ENOLOCK)\b|are in sync|where <command> is one of/,
  loose: 'npm install --no-save',
  withoutLockfile: 'npm install --no-package-lock',
  add: 'npm install',
  relock: 'npm install',
  refresh: 'npm update',
  scriptsOff: '--ignore-scripts',
};

const BUN: Manager = {
  name: 'bun',
  release: null,
  lockfiles: ['bun.lock', 'bun.lockb'],
  frozen: 'bun install --frozen-lockfile',
  rejection: /lockfile is frozen/,
  loose: 'bun install --no-save',
  withoutLockfile: 'bun install --no-save',
  add: 'bun add',
  relock: 'bun install',
  scriptsOff: '--ignore-scripts',
};

const pnpm = (version: string): Manager => ({
  name: 'pnpm',
  release: `pnpm@${version}`,
  lockfiles: ['pnpm-lock.yaml'],
  frozen: 'pnpm install --frozen-lockfile',
  rejection: /ERR_PNPM_\w{0,40}LOCKFILE|Cannot install with "frozen-lockfile"/,
  loose: 'pnpm install --no-frozen-lockfile',
  withoutLockfile: 'pnpm install --no-lockfile',
  add: 'pnpm add --ignore-workspace-root-check',
  relock: 'pnpm install --no-frozen-lockfile',
  refresh: 'pnpm update --recursive --depth=Infinity',
  scriptsOff: '--ignore-scripts',
  // The first two keep pnpm from fetching another release of itself: up to pnpm 10, and from pnpm 11.
  variables:
    'npm_config_manage_package_manager_versions=false pnpm_config_pm_on_fail=ignore pnpm_config_verify_deps_before_run=false',
  // In pnpm 10, pnpm-workspace.yaml outranks the variable.
  enforceScriptsOff: 'set -- --config.ignore-scripts=true "$@"',
});

const classicYarn = (version: string): Manager => ({
  name: 'yarn',
  release: `yarn@${version}`,
  lockfiles: ['yarn.lock'],
  frozen: 'yarn install --frozen-lockfile',
  rejection: /lockfile needs to be updated/,
  loose: 'yarn install --pure-lockfile',
  withoutLockfile: 'yarn install --no-lockfile',
  add: 'yarn add --ignore-workspace-root-check',
  relock: 'yarn install',
  scriptsOff: '--ignore-scripts',
  followsAddresses: true,
  variables: `YARN_IGNORE_ENGINES=true YARN_DISABLE_SELF_UPDATE_CHECK=true \${npm_config_registry:+YARN_REGISTRY="$npm_config_registry"}`,
});

const skipBuilds = (version: string): string => (version.startsWith('2.') ? '--skip-builds' : '--mode=skip-build');

/** Runners are started without yarn, so packages go into `node_modules` and not into Plug'n'Play's archives. */
const modernYarn = (version: string): Manager => ({
  name: 'yarn',
  release: `@yarnpkg/cli-dist@${version}`,
  lockfiles: ['yarn.lock'],
  frozen: 'yarn install --immutable',
  rejection: /\bYN0028\b/,
  loose: 'yarn install --no-immutable',
  withoutLockfile: 'yarn install --no-immutable',
  add: 'yarn add',
  relock: 'yarn install --no-immutable',
  scriptsOff: skipBuilds(version),
  // Adds the flag, because Yarn's variable still runs workspace scripts and those that a manifest marks as built.
  // `focus` has no such flag, so it becomes `install`.
  enforceScriptsOff: `unset YARN_IGNORE_SCRIPTS YARN_ENABLE_SCRIPTS
case "$1 $2" in
  '-v '|'--version ') ;;
  'workspaces focus') set -- install ${skipBuilds(version)} ;;
  ' '|-*|'install '*|'add '*|'up '*|'remove '*|'dedupe '*) set -- "$@" ${skipBuilds(version)} ;;
  *) export YARN_ENABLE_SCRIPTS=false ;;
esac`,
  variables: [
    'YARN_NODE_LINKER=node-modules YARN_ENABLE_TELEMETRY=0',
    `\${npm_config_registry:+YARN_NPM_REGISTRY_SERVER="\${npm_config_registry%/}" YARN_UNSAFE_HTTP_WHITELIST="*"}`,
    `\${HTTPS_PROXY:+YARN_HTTP_PROXY="$HTTPS_PROXY" YARN_HTTPS_PROXY="$HTTPS_PROXY"}`,
  ].join(' '),
});

const DECLARED = /^(npm|pnpm|yarn|bun)@(\d{1,4}\.\d{1,4}\.\d{1,4}(?:-[\w.]{1,40})?)(?:\+|$)/;
/** From version 11, pnpm may be declared here alone, and by a range. */
const pnpmEngineSchema = z.object({
  packageManager: z.object({ name: z.literal('pnpm'), version: z.string().regex(/^(?:[~^]|>=)?\d[\w.-]{0,40}$/) }),
});
const rangeSchema = z.string().max(100).refine(semver.validRange).optional().catch(undefined);
const enginesSchema = z.object({ npm: rangeSchema, pnpm: rangeSchema, yarn: rangeSchema }).catch({});
type Engines = z.infer<typeof enginesSchema>;

/** The major versions that read each format of lockfile, the preferred one first. */
const PNPM_FOR_LOCKFILE: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^5\.[0-2]/, ['5', '6', '7']],
  [/^5\.3/, ['6', '7']],
  [/^5/, ['7']],
  [/^6/, ['8']],
];
const RECENT_PNPM = ['10', '9', '11', '12'];
/** The oldest comes first, since it runs on the most versions of Node. */
const NPM_MAJORS = ['6', '7', '8', '9', '10', '11'];

/** Goes by `packageManager`, then by `devEngines`, and then by the lockfile, its format and `engines`. */
export async function findManager(
  files: TreeFiles,
  { packageManager, devEngines, engines }: Manifest,
): Promise<Manager> {
  const [, name, version = ''] = DECLARED.exec(typeof packageManager === 'string' ? packageManager.trim() : '') ?? [];
  if (name === 'pnpm') return pnpm(version);
  if (name === 'yarn') return /^[01]\./.test(version) ? classicYarn(version) : modernYarn(version);
  if (name === 'npm') return { ...NPM, release: `npm@${version}`, accepts: version };
  if (name === 'bun') return BUN;
  const engine = pnpmEngineSchema.safeParse(devEngines).data?.packageManager;
  return engine ? pnpm(engine.version) : byLockfile(files, enginesSchema.parse(engines));
}

async function byLockfile(files: TreeFiles, engines: Engines): Promise<Manager> {
  const has = (name: string): boolean => files.entries.some(({ path }) => path === name);
  const head = async (path: string): Promise<string> => (await files.read(path))?.toString('utf8', 0, 500) ?? '';
  if (NPM.lockfiles.some(has)) return npmFor(engines.npm, await head('package-lock.json'));
  if (has('pnpm-lock.yaml') || has('pnpm-workspace.yaml')) {
    const [, format = ''] = /lockfileVersion: ['"]?([\d.]{1,9})/.exec(await head('pnpm-lock.yaml')) ?? [];
    const majors = PNPM_FOR_LOCKFILE.find(([pattern]) => pattern.test(format))?.[1] ?? RECENT_PNPM;
    return pnpm(allowedOf(majors, engines.pnpm) ?? majors[0] ?? '');
  }
  if (BUN.lockfiles.some(has)) return BUN;
  if (!has('yarn.lock')) return has('bunfig.toml') ? BUN : npmFor(engines.npm, '');
  const [, format] = /__metadata:\s{1,9}version: (\d{1,3})/.exec(await head('yarn.lock')) ?? [];
  if (!format) return classicYarn(allowedOf(['1'], engines.yarn) ?? '1');
  const major = Number(format) < 7 ? '3' : '4';
  return modernYarn(allowedOf([major], engines.yarn) ?? major);
}

/** Node's own npm serves, unless `engines` rules it out or it is too old for the lockfile. */
function npmFor(range: string | undefined, lockfile: string): Manager {
  const isRecentFormat = /"lockfileVersion": ?3/.test(lockfile);
  const accepts = isRecentFormat && (range === undefined || semver.intersects(range, '<7')) ? '>=7' : range;
  const version = accepts && allowedOf(NPM_MAJORS, accepts);
  return version ? { ...NPM, release: `npm@${version}`, accepts } : NPM;
}

/** The first of these major versions that the range allows, or the range itself where it is narrower. */
function allowedOf(majors: readonly string[], range = '*'): string | undefined {
  const major = majors.find((it) => semver.intersects(it, range));
  return major !== undefined && semver.subset(range, major) ? range : major;
}

/** Returns where Redgreen installs a package manager, relative to the home folder. */
export function managerFolder(release: string): string {
  return `.node-managers/${release.replace(/[^\w.]+/g, '-')}`;
}
