import type { TreeFiles } from '../../lib/files.ts';
import { type AnalysisCommand, asWritten } from '../analysis.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { conventionalNaming, type Naming } from '../naming.ts';
import type { StepResult } from '../project.ts';
import { refused, type Session, shownAs, withRemedy } from '../session.ts';
import { quote } from '../shell-line.ts';
import { exitCodeSuite } from '../suites.ts';
import { hashFiles, hashOf } from '../trees.ts';
import { host } from './host.ts';
import {
  dependencyChanges,
  GO_ENV,
  harnessChanges,
  isHiddenFromGo,
  isManifest,
  localPattern,
  MODULE_PATH,
  moduleFolders,
  workspacesOf,
} from './modules.ts';
import { GoSuite, parseInvocation } from './suite.ts';
import { goUpgrader } from './upgrade.ts';

const conventional = conventionalNaming();

const naming: Naming = {
  isTest: conventional.isTest,
  isRunnableTest: (path) => path.endsWith('_test.go') && !isHiddenFromGo(path),
  isSource: (path) => conventional.isSource(path) && !isHiddenFromGo(path),
};

export const tooling: Tooling = {
  detect: detectGo,
  host,
  scriptsOff: GO_ENV,
  installRules: {
    dependencyFiles: /(?:^|\/)(?:go\.(?:mod|sum|work|work\.sum)|vendor\/modules\.txt)$/,
    inertFiles: /\.go$/,
  },
};

/** Each command saves a setting in HOME, so that it applies to a model's go commands too, from this release of Go 1. */
const SETTINGS = [
  [14, 'go env -w GOFLAGS=-modcacherw'],
  [18, "go env -w 'GOFLAGS=-modcacherw -buildvcs=false'"],
  [21, 'go env -w GOTOOLCHAIN=local'],
  [23, 'go telemetry off'],
] as const;
/** Earlier releases ignore `vendor`, and leave their downloads read-only. */
const FIRST_TO_VENDOR = 14;
/** Go 1.12 takes one proxy, and until 1.15 only a comma separates several. */
const DOWNLOAD_WITH_OLD_GO = `export GOPROXY="\${GOPROXY%%[,|]*}"; go mod download && go list -e -deps -test ./... >/dev/null
code=$?; chmod -R u+w "$(go env GOPATH)" 2>/dev/null; exit $code`;
const TOO_OLD = /requires go >= ([\d.]{1,20})/;

export interface Layout {
  /** The patterns that match every package. */
  readonly packages: readonly string[];
  readonly isVendored: boolean;
}

/** Detects a repository with a `go.mod` or a `go.work` in its root. */
async function detectGo(files: TreeFiles, { test, lint, typecheck }: Commands): Promise<Toolchain | null> {
  const has = (name: string): boolean => files.entries.some(({ path }) => path === name);
  if (!has('go.mod') && !has('go.work')) return null;
  const packages = (await moduleFolders(files)).map((folder) => `${localPattern(folder)}/...`);
  const layout = { packages, isVendored: has('vendor/modules.txt') };
  const patterns = packages.map(quote).join(' ');
  const command = test ?? `go test ${patterns}`;
  const call = parseInvocation(command);
  return {
    ...(call ? naming : conventional),
    description: has('go.work') ? 'Go (workspace)' : 'Go (modules)',
    runtimes: ['go'],
    suite: call ? new GoSuite(call) : exitCodeSuite(command),
    workspaces: test === null && has('go.work') ? await workspacesOf(files) : undefined,
    // Both `go test` and `go vet` compile every package, unless the settings replace them.
    build: test !== null && lint !== null ? build(patterns) : null,
    analysers: [lint === null ? vet(patterns) : asWritten(lint), ...(typecheck === null ? [] : [asWritten(typecheck)])],
    dependencyFolders: layout.isVendored ? ['vendor'] : [],
    programFolders: [],
    install: (session, { scripts }) => install(session, layout, scripts),
    add: (session, modules) => add(session, modules, layout),
    upgrader: goUpgrader(files),
    environmentKey: async (tree) => hashOf('go', hashFiles(tree, isManifest)),
    isPlainInstall: (line) => line.trim() === 'go mod download',
    harnessChanges,
    dependencyChanges,
  };
}

function build(patterns: string): AnalysisCommand {
  return { command: `go build ${patterns}`, line: `go build -o /dev/null ${patterns}`, isBuild: true };
}

/** Strips the `vet: ` that vet prints before the position of a type error. */
function vet(patterns: string): AnalysisCommand {
  const command = `go vet ${patterns}`;
  return { command, line: `found=$(${command} 2>&1); code=$?; printf '%s\\n' "$found" | sed 's/^vet: //'; exit $code` };
}

/** Go has no install scripts. Only the base commit's install is cached, so only it fills the build cache. */
export async function install(session: Session, layout: Layout, isCached: boolean): Promise<StepResult> {
  const { exitCode, output } = await session.execute('go version', { env: GO_ENV });
  if (exitCode !== 0) return refused('go version', `Go is not installed, or does not start.\n${output}`);
  const release = Number(/\bgo1\.(\d+)/.exec(output)?.[1] ?? Number.POSITIVE_INFINITY);
  const settings = SETTINGS.filter(([first]) => release >= first).map(([, line]) => line);
  const configured = await session.step(settings.join(' && '), { env: GO_ENV });
  if (!configured.ok) return configured;
  const step =
    release < FIRST_TO_VENDOR
      ? shownAs('go mod download', await session.install(DOWNLOAD_WITH_OLD_GO, GO_ENV))
      : await session.install(layout.isVendored ? 'go list -m' : 'go mod download', GO_ENV);
  if (!step.ok) return withRemedy(step, upgradeRemedy);
  // Code that does not compile is for the test run to report. `-exec true` builds the tests without running them.
  const packages = layout.packages.map(quote).join(' ');
  if (isCached) await session.execute(`go test -vet=off -exec true ${packages}; go vet ${packages}`, { env: GO_ENV });
  return step;
}

export async function add(session: Session, modules: readonly string[], layout: Layout): Promise<StepResult> {
  const command = `go get ${modules.map(quote).join(' ')}`;
  const invalid = modules.find((name) => !MODULE_PATH.test(name));
  if (invalid === undefined)
    return session.install(layout.isVendored ? `${command} && go mod vendor` : command, GO_ENV);
  return refused(command, `${JSON.stringify(invalid)} is not a Go module. Give its path, or path@version.`);
}

function upgradeRemedy(output: string): string | null {
  const version = TOO_OLD.exec(output)?.[1];
  return version ? `This Go is too old. Set \`runtimes.go\` to ${version} or later in \`.github/agent.yml\`.` : null;
}
