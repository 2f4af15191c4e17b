import type { TreeFiles } from '../../lib/files.ts';
import { type AnalysisCommand, asWritten } from '../analysis.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { conventionalNaming, type Naming } from '../naming.ts';
import { exitCodeSuite } from '../suites.ts';
import { host } from './host.ts';
import { outlineTests } from './inline-tests.ts';
import { add, environmentKey, install, isPlainInstall, pinnedToolchain, withToolchain } from './install.ts';
import { dependencyChanges, harnessChanges, isManifest } from './manifest.ts';
import { CargoSuite, Targets } from './suite.ts';
import { cargoUpgrader } from './upgrade.ts';

/** Only this many manifests are read. Choosing a file in a further package runs every test. */
const MAX_MANIFESTS = 100;
const NOT_THE_PROGRAM = /^(?:(?!src\/)[^/]+\/)*(?:benches|examples|fuzz)\//;
const CONVENTIONS = conventionalNaming(/\.rs$/);

const naming: Naming = {
  ...CONVENTIONS,
  isSource: (path) => CONVENTIONS.isSource(path) && !NOT_THE_PROGRAM.test(path),
};

export const tooling: Tooling = {
  detect: detectRust,
  host,
  scriptsOff: {},
  installRules: {
    dependencyFiles: /(?:^|\/)Cargo\.(?:toml|lock)$/,
    // Sources are included, since Cargo rejects a manifest whose targets are missing.
    inertFiles: /\.rs$/,
    // This file can name a credential provider or a compiler wrapper.
    pluginFiles: /(?:^|\/)\.cargo\/config(?:\.toml)?$/,
  },
};

/** Detects a repository with a `Cargo.toml` in its root. */
async function detectRust(files: TreeFiles, settings: Commands): Promise<Toolchain | null> {
  const paths = files.entries.map(({ path }) => path);
  if (!paths.includes('Cargo.toml')) return null;
  const manifests = paths.filter(isManifest);
  const scope = manifests.length > 1 ? ' --workspace' : '';
  const command = settings.test ?? `cargo test${scope}`;
  const targets = await Targets.of(files, manifests.slice(0, MAX_MANIFESTS));
  const suite = CargoSuite.of(command, targets);
  const plan = { compile: suite?.compileCommand ?? null, pinned: await pinnedToolchain(files) };
  return {
    ...naming,
    description: 'Rust (cargo)',
    runtimes: ['rust', 'gcc'],
    suite: suite ?? exitCodeSuite(command),
    // Tests do not compile what is under `cfg(not(test))`. Clippy does, unless the settings replace it.
    build: settings.lint === null ? null : build(scope),
    analysers: analysersOf(settings, scope),
    inlineTests: { mayBeIn: (path) => path.endsWith('.rs') && naming.isSource(path), outline: outlineTests },
    generatedFiles: paths.includes('Cargo.lock') ? [] : ['Cargo.lock'],
    dependencyFolders: [],
    programFolders: [],
    install: (session, { scripts }) => install(session, plan, scripts),
    add: (session, packages) => add(session, files, packages),
    upgrader: cargoUpgrader(files, plan.pinned),
    environmentKey,
    isPlainInstall,
    harnessChanges,
    dependencyChanges,
  };
}

function build(scope: string): AnalysisCommand {
  const command = `cargo build${scope}`;
  return { command, line: withToolchain(`${command} --offline --message-format=short`), isBuild: true };
}

/** Clippy reports all that `cargo check` does, so only one of them runs. */
function analysersOf({ lint, typecheck }: Commands, scope: string): AnalysisCommand[] {
  const written = [lint, typecheck].filter((line) => line !== null).map(asWritten);
  if (lint !== null) return written;
  const choice = 'if cargo clippy --version >/dev/null 2>&1; then tool=clippy; else tool=check; fi';
  const line = withToolchain(`${choice}\ncargo "$tool"${scope} --offline --message-format=short`);
  return [{ command: `cargo clippy${scope}`, line }, ...written];
}
