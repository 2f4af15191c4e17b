import type { TreeFiles } from '../../lib/files.ts';
import { type AnalysisCommand, asWritten } from '../analysis.ts';
import { exitCodeSuite } from '../exit-code-suite.ts';
import { conventionalNaming } from '../naming.ts';
import { quote } from '../shell-line.ts';
import type { Commands, Naming, Toolchain } from '../toolchain.ts';
import { digest, digestFiles } from '../trees.ts';
import { add, GO_ENV, install } from './install.ts';
import { parseInvocation } from './invocation.ts';
import {
  dependencyChanges,
  harnessChanges,
  isHiddenFromGo,
  isManifest,
  localPattern,
  moduleFolders,
} from './modules.ts';
import { GoSuite } from './suite.ts';

const conventional = conventionalNaming();

const naming: Naming = {
  isTest: conventional.isTest,
  isRunnableTest: (path) => path.endsWith('_test.go') && !isHiddenFromGo(path),
  isSource: (path) => conventional.isSource(path) && !isHiddenFromGo(path),
};

/** A repository with a `go.mod` or a `go.work` in its root. */
export async function detectGo(files: TreeFiles, { test, lint, typecheck }: Commands): Promise<Toolchain | null> {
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
    suite: call ? new GoSuite(call) : exitCodeSuite(command),
    analysers: [lint === null ? vet(patterns) : asWritten(lint), ...(typecheck === null ? [] : [asWritten(typecheck)])],
    dependencyFolders: layout.isVendored ? ['vendor'] : [],
    programFolders: [],
    scriptsOff: GO_ENV,
    install: (session, { scripts }) => install(session, layout, scripts),
    add: (session, modules) => add(session, modules, layout),
    environmentKey: async (tree) => digest('go', digestFiles(tree, isManifest)),
    isPlainInstall: (line) => line.trim() === 'go mod download',
    harnessChanges,
    dependencyChanges,
  };
}

/** Vet puts its own name before the place of a type error. */
function vet(patterns: string): AnalysisCommand {
  const command = `go vet ${patterns}`;
  return { command, line: `found=$(${command} 2>&1); code=$?; printf '%s\\n' "$found" | sed 's/^vet: //'; exit $code` };
}
