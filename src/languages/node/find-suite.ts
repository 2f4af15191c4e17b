import type { TreeFiles } from '../../lib/files.ts';
import { exitCodeSuite } from '../exit-code-suite.ts';
import { filesIn, typedIn } from '../folders.ts';
import { conventionalNaming } from '../naming.ts';
import { quote } from '../shell-line.ts';
import type { Suite } from '../toolchain.ts';
import { withBuild } from '../with-build.ts';
import { findBuilds } from './builds.ts';
import type { Manifest } from './manifest.ts';
import { planSteps, planTests, type Step, withoutWatching } from './plan.ts';
import { PlannedSuite } from './suite.ts';
import { type PackageSuite, workspaceSuite } from './workspace-suite.ts';
import { type FanOut, findPackages, type Package, reachedBy } from './workspaces.ts';

/** What `npm init` writes, and other scripts that only print or exit. */
const PLACEHOLDER = /^(?:echo\b[^&;|]*(?:(?:&&|;) *exit \d)?|exit \d|true|:|)$/;

export const naming = conventionalNaming(/\.(?:[cm]?[jt]s|[jt]sx|coffee)$/i);

export interface SuiteFacts {
  readonly files: TreeFiles;
  readonly manifest: Manifest;
  readonly manager: string;
  /** Null when the root has no tests of its own. */
  readonly command: string | null;
  /** Whether the settings name the build. */
  readonly isBuilt: boolean;
}

interface PackageTests extends PackageSuite {
  readonly command: string;
  readonly steps: readonly Step[];
}

interface FoundSuite {
  readonly suite: Suite;
  readonly runners: readonly string[];
  /** The calls of scripts that the test command itself does not show. */
  readonly commands: readonly string[];
}

/** Null when neither the root nor a workspace's package has tests. */
export async function findSuite(facts: SuiteFacts): Promise<FoundSuite | null> {
  const { files, manifest, manager, command, isBuilt } = facts;
  const packages = await findPackages(files, manifest);
  const root = { folder: '.', manifest };
  const { members, before } = divide(facts, root, packages);
  const [first] = members;
  if (!first) return null;

  const whole = command ?? members.map(({ folder }) => typedIn(folder, `${manager} run test`)).join(' && ');
  const tests = members.length === 1 && first.folder === '.' ? first.suite : workspaceSuite(whole, members);
  const testLines = ({ folder }: Package): string[] =>
    members.flatMap((it) => (it.folder === folder ? it.command : []));
  const builds = isBuilt
    ? []
    : await findBuilds({ files, manager, packages: [...packages, root], testLines, ...naming });
  const steps = [...builds, ...before.map((line) => ({ command: `npx -c ${quote(line)}`, line }))];
  const runners = members
    .flatMap((it) => it.steps)
    .flatMap((it) => (it.kind === 'tests' ? it.invocation.runner.name : []));
  return {
    suite: steps.reduceRight((suite, build) => withBuild(build.line, suite, build.command), tests),
    commands: [...new Set([...members, ...builds].map((it) => it.command))],
    runners: [...new Set(runners)],
  };
}

export function hasTests({ scripts }: Manifest, script = 'test'): boolean {
  return !PLACEHOLDER.test(scripts.get(script)?.trim() ?? '');
}

/** Who runs tests, and the root's lines that come before any of them. */
function divide(
  { files, manager, command }: SuiteFacts,
  root: Package,
  packages: readonly Package[],
): { members: PackageTests[]; before: string[] } {
  const testsOf = (fanOut: FanOut): PackageTests[] =>
    reachedBy(fanOut, packages)
      .filter(({ manifest }) => hasTests(manifest, fanOut.script))
      .map((member) => {
        const line = `${manager} run ${quote(fanOut.script)}`;
        return packageTests(files, member, line, planTests(line, member.manifest.scripts));
      });
  if (command === null) return { members: testsOf({ script: 'test', filters: [] }), before: [] };

  const steps = planSteps(command, root.manifest.scripts) ?? [];
  const fanned = steps.map((step) => (step.kind === 'other' && step.fanOut ? testsOf(step.fanOut) : []));
  const fanOuts = fanned.filter((members) => members.some(({ suite }) => suite.level === 'test'));
  const [members, ...others] = fanOuts;
  // Two scripts in one package would report the same ids twice.
  if (!members || others.length > 0) {
    return { members: [packageTests(files, root, command, planTests(command, root.manifest.scripts))], before: [] };
  }
  const at = fanned.indexOf(members);
  const own = steps.filter((_, index) => index !== at);
  const firstRunner = own.findIndex(({ kind }) => kind === 'tests');
  const before = own.slice(0, firstRunner === -1 ? at : Math.min(at, firstRunner));
  const rest = own.length === before.length ? [] : [packageTests(files, root, command, own.slice(before.length))];
  return { members: [...rest, ...members], before: before.flatMap((step) => (step.kind === 'other' ? step.line : [])) };
}

function packageTests(
  files: TreeFiles,
  { folder, manifest }: Package,
  command: string,
  steps: Step[] | null,
): PackageTests {
  if (!steps) return { folder, command, steps: [], suite: exitCodeSuite(withoutWatching(command, manifest.scripts)) };
  const testFiles = filesIn(files, folder)
    .entries.map(({ path }) => path)
    .filter(naming.isRunnableTest);
  return { folder, command, steps, suite: new PlannedSuite({ command, steps, testFiles }) };
}
