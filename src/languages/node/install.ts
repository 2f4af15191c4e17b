import semver from 'semver';
import type { TreeFiles } from '../../lib/files.ts';
import type { StepResult } from '../project.ts';
import { refused, type Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { hashFiles, hashOf } from '../trees.ts';
import { isFailedDownload, SKIP_DOWNLOADS, withoutDownloads } from './downloads.ts';
import { throughMirror, withoutMirror } from './lockfile-addresses.ts';
import { type Manager, managerFolder } from './managers.ts';
import {
  DEPENDENCY_KEYS,
  INSTALL_SCRIPTS,
  isManifest,
  type Manifest,
  parseManifest,
  readManifest,
} from './manifest.ts';

/** npm and pnpm up to 10 read the `npm_` variable, and later pnpm only the `pnpm_` one. */
const IGNORE_SCRIPTS = { npm_config_ignore_scripts: 'true', pnpm_config_ignore_scripts: 'true' };
/** Yarn 1 reads YARN_IGNORE_SCRIPTS. Most releases of Yarn 2+ refuse to start with it, so their launcher unsets it. */
export const SCRIPTS_OFF = {
  ...IGNORE_SCRIPTS,
  YARN_IGNORE_SCRIPTS: 'true',
  YARN_ENABLE_SCRIPTS: 'false',
  // bun ignores npm's variable.
  BUN_OPTIONS: '--ignore-scripts',
};
/** npm 10 runs a linked package's `prepare` even with scripts off, so it gets a shell that does nothing. */
const NO_SHELL = { npm_config_script_shell: 'true' };

const INSTALL_INPUT =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|bun\.lockb?|bunfig\.toml|pnpm-(?:lock|workspace)\.yaml|\.(?:npm|yarn)rc(?:\.yml)?|\.pnpmfile\.[cm]js)$|^(?:patches|\.yarn)\/|\.(?:tgz|tar\.gz)$/;
/** Install scripts that read no source: they set up git hooks, or apply what is in `patches/`. */
const READS_NO_SOURCE =
  /^(?:npx )?(?:husky|simple-git-hooks|lefthook|patch-package)(?: install)?(?: \|\| (?:true|exit 0))?$/;

const QUIET = {
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  pnpm_config_update_notifier: 'false',
  // A checkout has no use for git hooks.
  HUSKY: '0',
  HUSKY_SKIP_INSTALL: '1',
  SKIP_INSTALL_SIMPLE_GIT_HOOKS: '1',
};

const NO_SUCH_RELEASE = /\b(?:ETARGET|ENOVERSIONS)\b/;
const LAST_OLD_NODE = 14;

const BINARY_LOCKFILE = 'bun.lockb';
/** A mirror's address could not be taken out of that file again. */
const CONVERT_LOCKFILE = `Packages cannot be changed in ${BINARY_LOCKFILE}. Convert it with \`bun install --save-text-lockfile\`.`;

interface Lockfile {
  readonly path: string;
  readonly text: string;
}

export interface Editing {
  /** The lockfile's path. Null if the repository keeps none. */
  readonly lockfile: string | null;
  /** Runs a line of the package manager with install scripts off, by default at the root. */
  run(line: string, folder?: string): Promise<StepResult>;
}

export function hasPeerConflict(step: StepResult): boolean {
  return !step.ok && /\bERESOLVE\b/.test(step.output);
}

/** An install that runs the repository's own scripts may build from any file, so then every file counts. */
export async function environmentKey(files: TreeFiles): Promise<string> {
  const root = await readManifest(files);
  const isWorkspace =
    root?.workspaces !== undefined || files.entries.some(({ path }) => path === 'pnpm-workspace.yaml');
  const linksFolders = isWorkspace || (root !== null && specifiers(root).some(isLocal));
  const paths = new Set(linksFolders ? files.entries.map(({ path }) => path).filter(isManifest) : ['package.json']);
  let readsSource = files.entries.some(({ path }) => path === 'binding.gyp');
  for (const path of paths) readsSource ||= buildsOnInstall(await readManifest(files, path));
  const isInput = (path: string): boolean => readsSource || paths.has(path) || INSTALL_INPUT.test(path);
  return hashOf('node', process.versions.modules, hashFiles(files, isInput));
}

export function isPlainInstall(command: string): boolean {
  return /^(?:npm (?:ci|i|install)|(?:pnpm|bun) (?:i|install)|yarn(?: install)?)(?: --[a-z-]+(?:=\w+)?)*$/.test(
    command,
  );
}

/** Support for Node 10 ended in April 2021, and for each later even version a year after. Null for a recent Node. */
function endOfSupport(version: string): string | null {
  const major = semver.parse(version)?.major;
  return major !== undefined && major <= LAST_OLD_NODE ? `${2016 + Math.ceil(major / 2)}-05-01` : null;
}

function hasDependencies(manifest: Manifest): boolean {
  return manifest.workspaces !== undefined || specifiers(manifest).length > 0;
}

function specifiers(manifest: Manifest): string[] {
  return DEPENDENCY_KEYS.flatMap((key) => [...manifest[key].values()]);
}

function isLocal(specifier: string): boolean {
  return /^(?:file:|link:|workspace:|\.)/.test(specifier);
}

function buildsOnInstall(manifest: Manifest | null): boolean {
  const scripts = INSTALL_SCRIPTS.flatMap((name) => manifest?.scripts.get(name) ?? []);
  return scripts.some((script) => !READS_NO_SOURCE.test(script.trim()));
}

/** Runs the package manager. It goes by the checkout as it is now, which may differ from the detected tree. */
export class Packages {
  readonly manager: Manager;

  constructor(manager: Manager) {
    this.manager = manager;
  }

  /** Installs the package manager itself into the home folder, behind a launcher that gives it its settings. */
  async provide(session: Session): Promise<StepResult> {
    const { name, release, accepts, variables = '', enforceScriptsOff = ':' } = this.manager;
    if (release === null) return { ok: true };
    if (accepts && semver.satisfies((await session.execute(`${name} --version 2>/dev/null`)).output, accepts))
      return { ok: true };
    const folder = `"$HOME"/${managerFolder(release)}`;
    const isFetched = (await session.execute(`test -x ${folder}/bin/${name}`)).exitCode === 0;
    const fetch = `npm install --global --ignore-scripts --prefix ${folder}/release ${quote(release)}`;
    const fetched = isFetched ? null : await session.install(fetch, QUIET);
    if (fetched?.ok === false) return fetched;
    // Written each time, since a cached environment may hold an earlier launcher.
    const launcher = `#!/bin/sh
if [ "$npm_config_ignore_scripts" = true ]; then
${enforceScriptsOff}
fi
exec env ${variables} "\${0%/*}/../release/bin/${name}" "$@"`;
    const path = `${folder}/bin/${name}`;
    return session.step(`mkdir -p ${folder}/bin && printf '%s\\n' ${quote(launcher)} >${path} && chmod +x ${path}`);
  }

  /** Leaves the lockfile as it was. */
  async install(session: Session, { scripts }: { readonly scripts: boolean }): Promise<StepResult> {
    const { name, frozen, loose, rejection } = this.manager;
    const text = await session.read('package.json');
    const manifest = text === null ? null : parseManifest(text);
    if (text === null || (name === 'npm' && manifest && !hasDependencies(manifest))) return { ok: true };
    const provided = await this.provide(session);
    if (!provided.ok) return provided;

    const lockfile = await this.#lockfile(session);
    if (!lockfile) return this.#installUnlocked(session, scripts);
    await this.#redirect(session, lockfile);
    // Avoid `npm ci` with scripts off: it empties node_modules, and would lose what the base commit's scripts built.
    // Yarn 1 still removes what the repository's own scripts wrote into node_modules.
    const keepsNodeModules = name === 'npm' && !scripts;
    // Unless forced, bun leaves the links between isolated packages as they are, though the lockfile has moved one.
    const hasOldLinks =
      name === 'bun' && !scripts && (await session.output(['test', '-d', 'node_modules/.bun'])) !== null;
    let result = await this.#run(session, keepsNodeModules ? loose : frozen + (hasOldLinks ? ' --force' : ''), scripts);
    if (!result.ok && !keepsNodeModules && rejection.test(result.output)) {
      const warning = `\`${lockfile.path}\` is out of date, so versions that it does not lock were used.`;
      result = session.asFallback(await this.#run(session, loose, scripts), warning);
    }
    if (name === 'pnpm' || name === 'yarn') await session.write(lockfile.path, Buffer.from(lockfile.text));
    return result;
  }

  /** Lets `change` run the package manager, and leaves a lockfile to commit. A repository without one gains none. */
  async edit(session: Session, change: (editing: Editing) => Promise<StepResult>): Promise<StepResult> {
    const lockfile = await this.#lockfile(session);
    if (lockfile?.path === BINARY_LOCKFILE) return refused(this.manager.add, CONVERT_LOCKFILE);
    const provided = await this.provide(session);
    if (!provided.ok) return provided;

    if (lockfile) await this.#redirect(session, lockfile);
    const flags = this.manager.name === 'npm' ? npmFlagsFor(lockfile) : '';
    const run: Editing['run'] = (line, folder = '.') => this.#attempt(session.within(folder), line + flags, false);
    const result = await change({ run, lockfile: lockfile?.path ?? null });
    if (!lockfile) await session.execute(`rm -f ${this.manager.lockfiles.join(' ')}`);
    else
      await session.write(
        lockfile.path,
        Buffer.from(result.ok ? await lockfileToCommit(session, lockfile) : lockfile.text),
      );
    return result;
  }

  /** Today's releases within a range often no longer load on an old Node, so it gets those of its time if they suffice. */
  async #installUnlocked(session: Session, scripts: boolean): Promise<StepResult> {
    const { name, withoutLockfile } = this.manager;
    const date = name === 'npm' ? endOfSupport((await session.execute('node --version')).output) : null;
    if (date === null) return this.#run(session, withoutLockfile, scripts);
    const dated = await this.#run(session, `${withoutLockfile} --before=${date}`, scripts);
    if (dated.ok || !NO_SUCH_RELEASE.test(dated.output)) return dated;
    const warning = `The npm packages of ${date} do not satisfy \`package.json\`, so today's were used.`;
    return session.asFallback(await this.#run(session, withoutLockfile, scripts), warning);
  }

  async #run(session: Session, line: string, scripts: boolean): Promise<StepResult> {
    const result = await this.#attempt(session, line, scripts);
    return hasPeerConflict(result) ? this.#attempt(session, `${line} --legacy-peer-deps`, scripts) : result;
  }

  async #attempt(session: Session, line: string, scripts: boolean): Promise<StepResult> {
    const command = scripts ? line : `${line} ${this.manager.scriptsOff}`;
    // Turn Yarn's scripts off by flag, because Yarn 2+ discards earlier builds when its variable does so.
    const scriptsOff = { ...IGNORE_SCRIPTS, ...(this.manager.name === 'npm' && NO_SHELL) };
    const env = { ...QUIET, ...(scripts ? SKIP_DOWNLOADS : scriptsOff) };
    const result = await session.install(command, env);
    if (!scripts || !isFailedDownload(result)) return result;
    return withoutDownloads(session, (more) => session.install(command, { ...env, ...more }));
  }

  async #lockfile(session: Session): Promise<Lockfile | null> {
    for (const path of this.manager.lockfiles) {
      const text = await session.read(path);
      if (text !== null) return { path, text };
    }
    return null;
  }

  async #redirect(session: Session, { path, text }: Lockfile): Promise<void> {
    const registry = this.manager.followsAddresses && (await registryOf(session));
    if (registry) await session.write(path, Buffer.from(throughMirror(text, registry)));
  }
}

/** Left to itself, npm creates a lockfile, and rewrites one of the first format in the latest. */
function npmFlagsFor(lockfile: Lockfile | null): string {
  if (!lockfile) return ' --no-package-lock';
  return /"lockfileVersion": ?1\b/.test(lockfile.text) ? ' --lockfile-version=1' : '';
}

/** This compares with the committed lockfile, since a `setup` command may have put the mirror into the checkout's. */
async function lockfileToCommit(session: Session, { path, text }: Lockfile): Promise<string> {
  const [written, registry] = [(await session.read(path)) ?? text, await registryOf(session)];
  if (registry === null) return written;
  const committed = await session.withScratchFolder(async (folder) => {
    const copy = `${folder}/lockfile`;
    const { exitCode } = await session.execute(`git show HEAD:./${path} >${quote(copy)}`);
    return exitCode === 0 ? session.read(copy) : null;
  });
  return withoutMirror(written, committed ?? text, registry);
}

/** Reads the registry in a networked command, since only those are given it. Null if the host has no npm. */
async function registryOf(session: Session): Promise<string | null> {
  const { exitCode, output } = await session.execute('printenv npm_config_registry', { network: 'registries' });
  return exitCode === 0 ? output.replace(/\/?$/, '/') : null;
}
