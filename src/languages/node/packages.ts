import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { refused } from '../steps.ts';
import { hasDependencies, IGNORE_SCRIPTS } from './install.ts';
import { throughMirror, withoutMirror } from './lockfile-addresses.ts';
import { type Manager, managerFolder } from './managers.ts';
import { parseManifest } from './manifest.ts';

const QUIET = {
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  pnpm_config_update_notifier: 'false',
};
/** A name, and a version, range or tag. `user/repo` would be fetched from GitHub, and `a@npm:b` is another package. */
const PACKAGE = /^(?:@\w[\w.-]*\/)?\w[\w.-]*(?:@[\w^~<>=*][\w.^~<>=*+-]*)?$/;

interface Lockfile {
  readonly path: string;
  readonly text: string;
}

/** Installs and adds packages. It goes by the checkout as it is now, which may differ from the detected tree. */
export class Packages {
  readonly #manager: Manager;

  constructor(manager: Manager) {
    this.#manager = manager;
  }

  /** Installs the package manager itself into the home folder, behind a launcher that gives it its settings. */
  async provide(session: Session): Promise<StepResult> {
    const { name, release, variables = '', enforceScriptsOff = ':' } = this.#manager;
    if (release === null) return { ok: true };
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
    const { name, frozen, loose, withoutLockfile, rejection } = this.#manager;
    const text = await session.read('package.json');
    const manifest = text === null ? null : parseManifest(text);
    if (text === null || (name === 'npm' && manifest && !hasDependencies(manifest))) return { ok: true };
    const provided = await this.provide(session);
    if (!provided.ok) return provided;

    const lockfile = await this.#lockfile(session);
    if (!lockfile) return this.#run(session, withoutLockfile, scripts);
    await this.#redirect(session, lockfile);
    // `npm ci` empties node_modules, and with scripts off nothing would bring back what the base's scripts built there.
    const isOnTop = name === 'npm' && !scripts;
    let result = await this.#run(session, isOnTop ? loose : frozen, scripts);
    if (!result.ok && !isOnTop && rejection.test(result.output)) result = await this.#run(session, loose, scripts);
    if (name !== 'npm') await session.write(lockfile.path, Buffer.from(lockfile.text));
    return result;
  }

  /** `folder` is the workspace package that gets them. A repository without a lockfile gains none. */
  async add(session: Session, packages: readonly string[], folder = '.'): Promise<StepResult> {
    const { name, add } = this.#manager;
    const lockfile = await this.#lockfile(session);
    const unlocked = !lockfile && name === 'npm' ? ' --no-package-lock' : '';
    const command = `${add}${unlocked} ${packages.map(quote).join(' ')}`;
    const faulty = packages.find((it) => !PACKAGE.test(it));
    if (faulty !== undefined) {
      return refused(
        command,
        `${JSON.stringify(faulty)} is not a package in the registry. Write name or name@version.`,
      );
    }
    const provided = await this.provide(session);
    if (!provided.ok) return provided;

    if (lockfile) await this.#redirect(session, lockfile);
    const result = await this.#run(session.within(folder), command, false);
    if (!lockfile) await session.execute(`rm -f ${this.#manager.lockfiles.join(' ')}`);
    else
      await session.write(lockfile.path, Buffer.from(result.ok ? await deliverable(session, lockfile) : lockfile.text));
    return result;
  }

  async #run(session: Session, line: string, scripts: boolean): Promise<StepResult> {
    const command = scripts ? line : `${line} ${this.#manager.scriptsOff}`;
    // Yarn 2+ discards earlier builds when its variable turns scripts off, and keeps them under its flag.
    const env = { ...QUIET, ...(scripts ? {} : IGNORE_SCRIPTS) };
    const result = await session.install(command, env);
    const peersConflict = !result.ok && /\bERESOLVE\b/.test(result.output);
    return peersConflict ? session.install(`${command} --legacy-peer-deps`, env) : result;
  }

  async #lockfile(session: Session): Promise<Lockfile | null> {
    for (const path of this.#manager.lockfiles) {
      const text = await session.read(path);
      if (text !== null) return { path, text };
    }
    return null;
  }

  async #redirect(session: Session, { path, text }: Lockfile): Promise<void> {
    const registry = this.#manager.followsAddresses && (await registryOf(session));
    if (registry) await session.write(path, Buffer.from(throughMirror(text, registry)));
  }
}

/** The committed lockfile is the measure, since a `setup` command may have put the mirror into the checkout's. */
async function deliverable(session: Session, { path, text }: Lockfile): Promise<string> {
  const [written, registry] = [(await session.read(path)) ?? text, await registryOf(session)];
  if (registry === null) return written;
  const committed = await session.withScratchFolder(async (folder) => {
    const copy = `${folder}/lockfile`;
    const { exitCode } = await session.execute(`git show HEAD:./${path} >${quote(copy)}`);
    return exitCode === 0 ? session.read(copy) : null;
  });
  return withoutMirror(written, committed ?? text, registry);
}

/** Only a command with a network is told the registry. Null where the host has no npm to name one. */
async function registryOf(session: Session): Promise<string | null> {
  const { exitCode, output } = await session.execute('printenv npm_config_registry', { network: 'registries' });
  return exitCode === 0 ? output.replace(/\/?$/, '/') : null;
}
