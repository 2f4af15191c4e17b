import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import type { StepResult } from '../project.ts';
import { refused, type Session, shownAs, withRemedy } from '../session.ts';
import { parseLine, quote } from '../shell-line.ts';
import { hashFiles, hashOf } from '../trees.ts';
import { isCargoSetting, isManifest, readManifest, requirementsOf } from './manifest.ts';
import { fetchWithCurrentCargo, warningIn } from './old-cargo.ts';

/** A crate's name, perhaps with a version requirement. */
const PACKAGE = /^[A-Za-z][\w-]{0,63}(?:@[\d^~=][\w.*+-]{0,63})?$/;
const TOO_OLD =
  /requires rustc \d|not supported by the following package|feature `edition\d+` is required|lock file version|requires a nightly version|\bE0554\b/;
/** No change to the repository's own code would fix these errors. */
const UNBUILDABLE = /linker `\S{1,100}` not found|failed to run custom build command/;
const RUST_NOT_INSTALLED =
  'Rust is not installed where Redgreen runs its commands. Install it with rustup, together with a C compiler for linking, or choose an `image` that has it.';

/**
 * Saves settings in HOME, so they apply to a model's commands too, and `target-dir` resolves to HOME/target.
 */
const CONFIGURE = `mkdir -p "$HOME/.cargo" &&
printf '%s\\n' '[build]' 'target-dir = "target"' 'incremental = false' '[net]' 'offline = true' >"$HOME/.cargo/config.toml"`;
/** The operator's mirrors are source replacements, so no lockfile gains their address. */
const SAVE_SOURCES = `cat "\${REDGREEN_CARGO_SOURCES:-/dev/null}" >>"$HOME/.cargo/config.toml"`;
/** Without a lockfile, the newest version of a crate may need a later Rust than the pinned one. */
const PREFER_COMPATIBLE = 'export CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS=fallback';

export interface InstallPlan {
  /** Compiles the tests without running them. */
  readonly compile: string | null;
  readonly pinned: string | null;
}

/** Overrides repository settings that would change the parsed output or download a compiler. */
export const CARGO_ENVIRONMENT = {
  CARGO_TERM_COLOR: 'never',
  CARGO_TERM_QUIET: 'false',
  CARGO_TERM_VERBOSE: 'false',
  RUST_TEST_NOCAPTURE: '0',
  RUSTUP_AUTO_INSTALL: '0',
};

/** Selects rustup's default toolchain if the repository names one that is not installed. */
const FALL_BACK_TO_DEFAULT_TOOLCHAIN = `cargo --version >/dev/null 2>&1 ||
  export RUSTUP_TOOLCHAIN="$(cd / && rustup default 2>/dev/null | cut -d' ' -f1)"`;

export async function environmentKey(files: TreeFiles): Promise<string> {
  const isInput = (path: string): boolean =>
    isManifest(path) || isCargoSetting(path) || posix.basename(path) === 'Cargo.lock';
  return hashOf('cargo', hashFiles(files, isInput));
}

export function isPlainInstall(command: string): boolean {
  return parseLine(command)?.every(([program, verb]) => program?.text === 'cargo' && verb?.text === 'fetch') ?? false;
}

/** Compiling runs build scripts and macros, so with scripts off it is left to the test run, which has no network. */
export async function install(
  session: Session,
  { compile, pinned }: InstallPlan,
  scripts: boolean,
): Promise<StepResult> {
  const version = await session.execute(withToolchain('cargo --version'));
  if (version.exitCode !== 0) return refused('cargo --version', `${RUST_NOT_INSTALLED}\n${version.output}`);
  const withUpgradeRemedy = (step: StepResult): StepResult =>
    withRemedy(step, (output) => (TOO_OLD.test(output) ? tooOld(version.output) : null));

  const fetched = await fetchCrates(session, pinned);
  if (!fetched.ok || !scripts || compile === null) return withUpgradeRemedy(fetched);
  const compiled = await runOnline(session, compile);
  // Ignore ordinary compile errors, since they may be what the task has to fix.
  const isFatal = !compiled.ok && (TOO_OLD.test(compiled.output) || UNBUILDABLE.test(compiled.output));
  return isFatal ? withUpgradeRemedy(compiled) : { ok: true };
}

/** It changes the lockfile only as far as the manifests demand. */
export function fetchCrates(session: Session, pinned: string | null): Promise<StepResult> {
  return runOnline(session, 'cargo fetch', `${pinned ? PREFER_COMPATIBLE : ''}\n${fetchLine('')}`);
}

export async function add(session: Session, files: TreeFiles, packages: readonly string[]): Promise<StepResult> {
  const added = packages.map(quote).join(' ');
  const command = `cargo add ${added}`;
  if (packages.length === 0 || !packages.every((name) => PACKAGE.test(name))) {
    return refused(command, 'Name each crate as `name` or `name@version`. Options, paths and URLs are not taken.');
  }
  const pins = requirementsOf(await readManifest(files, 'Cargo.toml')).filter(({ version }) => version.startsWith('='));
  const loosened = pins.find(({ key }) => packages.some((it) => it.startsWith(`${key}@`) && !it.includes('@=')));
  if (loosened) return refused(command, `${loosened.key} is pinned to one version. Write name@=version.`);
  return runOnline(session, `${command} && cargo fetch`, fetchLine(added));
}

/** `added` are the arguments for `cargo add`, which runs first if there are any. */
function fetchLine(added: string): string {
  const plain = `${SAVE_SOURCES} && ${added && `cargo add ${added} && `}cargo fetch`;
  return `${CONFIGURE} && if [ -z "$REDGREEN_REGISTRY_CLIENT" ]; then ${plain}; else ${fetchWithCurrentCargo(added)}; fi`;
}

export async function runOnline(session: Session, command: string, line = command): Promise<StepResult> {
  const env = { ...CARGO_ENVIRONMENT, CARGO_NET_OFFLINE: 'false' };
  const step = await session.install(withToolchain(line), env, warningIn);
  return shownAs(command, step);
}

function tooOld(version: string): string {
  return `This repository needs a later or a nightly Rust, and has ${version}. Set \`runtimes.rust\` in \`.github/agent.yml\`, or choose an \`image\` that has it.`;
}

/** Prepares a line of shell that calls cargo. It resets CARGO_HOME, which an image may have made read-only. */
export function withToolchain(line: string): string {
  return `export RUSTUP_AUTO_INSTALL=0 CARGO_HOME="$HOME/.cargo"\n${FALL_BACK_TO_DEFAULT_TOOLCHAIN}\n${line}`;
}

/** The toolchain that the repository's rust-toolchain file names. */
export async function pinnedToolchain(files: TreeFiles): Promise<string | null> {
  const bytes = (await files.read('rust-toolchain')) ?? (await files.read('rust-toolchain.toml'));
  const lines = new TextDecoder().decode(bytes ?? undefined).split('\n', 100);
  const names = lines.map((line) => /^(?:channel {0,9}= {0,9}["'])?([\w.-]{1,80})(?:["']|$)/.exec(line.trim())?.[1]);
  return names.find(Boolean) ?? null;
}
