import type { Settings } from '../core/task/settings.ts';
import type { TestRun } from '../core/task/test-run.ts';
import type { TreeFiles } from '../lib/files.ts';
import type { Shell } from '../sandbox/types.ts';
import { type AnalysisCommand, asWritten, runAnalysis } from './analysis.ts';
import { capturesOf } from './captures.ts';
import type { Toolchain, Tooling } from './language.ts';
import type { Capture, DependencyChange, InstallOptions, Project, StepResult } from './project.ts';
import { commandForTests, namedTests } from './selection.ts';
import { prepareServers, runtimesOf, serving, withServices } from './services.ts';
import { refused, Session } from './session.ts';
import { controllingPaths, executedPaths } from './shell-line.ts';
import { customSuite, withBuild } from './suites.ts';
import { EMPTY_RUN } from './test-run.ts';
import { changedPaths, hashFiles, hashOf } from './trees.ts';
import type { FolderUpgrader } from './upgrades.ts';
import { variablesForInstall } from './variables.ts';

const NO_TEST_COMMAND: TestRun = {
  ...EMPTY_RUN,
  output: 'This repository has no test command. Set `test` in .github/agent.yml.',
};

/** Applies the commands in a repository's settings to the detected toolchain. */
export function overlay(toolchain: Toolchain, settings: Settings, scriptsOff: Tooling['scriptsOff'] = {}): Project {
  const { setup, before_test: beforeTest, build, test, format, env, limits } = settings;
  const services = settings.services ?? [];
  const { programFolders } = toolchain;
  const baseSuite = customSuite(toolchain.suite, settings);
  const timeoutMs = Math.ceil(limits.command_seconds * 1000);
  const open = (shell: Shell, ...first: string[]): Session =>
    new Session(shell, { timeoutMs, programFolders: [...first, ...programFolders], env });
  const installEnv = variablesForInstall(env);
  const openForInstall = (shell: Shell, warn?: InstallOptions['warn'], folders = programFolders): Session =>
    new Session(shell, { timeoutMs, programFolders: folders, env: installEnv, warn });
  // A change's dependency could install a program named `npm`, so its install runs no program from the checkout.
  const openForChange = (shell: Shell, warn?: InstallOptions['warn']): Session =>
    openForInstall(
      shell,
      warn,
      programFolders.filter((folder) => /^[/~]/.test(folder)),
    );
  const suiteWithServices = baseSuite && services.length > 0 ? withServices(services, baseSuite) : baseSuite;
  const builds = [beforeTest, build].filter((line) => line !== null);
  const suite = suiteWithServices && builds.reduceRight((inner, line) => withBuild(line, inner), suiteWithServices);
  const analysers = [...buildsOutsideTests(toolchain, build), ...toolchain.analysers];
  const serve = serving([{ folder: '.', programFolders, services }]);
  const commands = [test, settings.test_one, build].filter((line) => line !== null);
  // A fix may have to change what these read, such as a schema, but not the programs that they run.
  const preparations = [beforeTest, ...services.map((it) => (it.use ? it.init : null))].filter((line) => line !== null);
  const harness = new Set([
    ...commands.flatMap((line) => controllingPaths(line, toolchain)),
    ...preparations.flatMap(executedPaths),
  ]);
  const installers = new Set(setup === null ? [] : executedPaths(setup));

  return {
    description: toolchain.description,
    runtimes: [...new Set([...toolchain.runtimes, ...runtimesOf(services)])],
    level: suite?.level ?? 'test',
    testCommand: suite?.commandFor([]) ?? null,
    commandFor: (files, tests, seed) =>
      suite && commandForTests((chosen, named) => suite.commandFor(chosen, named, seed), files, tests),
    runTests: async (shell, files = [], tests, seed) =>
      suite ? suite.run(open(shell), files, namedTests(files, tests), seed) : NO_TEST_COMMAND,
    analysers: analysers.map((it) => ({ command: it.command, run: (shell) => runAnalysis(open(shell), it) })),
    setups: setup === null ? [] : [{ folder: '.', command: setup, isCustom: !toolchain.isPlainInstall(setup) }],
    format: format === null ? null : (shell): Promise<StepResult> => open(shell).step(format),
    add: toolchain.add ? (shell, ...args): Promise<StepResult> => add(toolchain, openForChange(shell), ...args) : null,
    upgraderFor: (folder) => upgraderFor(toolchain, openForChange, folder),
    dependencyFolders: toolchain.dependencyFolders,
    generatedFiles: toolchain.generatedFiles,
    inlineTests: toolchain.inlineTests,
    workspaces: baseSuite === toolchain.suite ? toolchain.workspaces : undefined,
    programFolders,
    env,
    serve,
    run: (shell, line) => open(serve?.(shell) ?? shell).execute(line),
    isTest: toolchain.isTest,
    isRunnableTest: toolchain.isRunnableTest,
    isSource: toolchain.isSource,

    async captureValues(shell: Shell, files: readonly string[] = []): Promise<Capture[]> {
      const { installRecorder } = toolchain;
      if (!suite || !installRecorder) return [];
      const session = open(shell);
      return session.withScratchFolder(async (folder) => {
        const log = `${folder}/throws.jsonl`;
        await installRecorder(session, folder, log);
        const run = await suite.run(open(shell, folder), files);
        return capturesOf(run, (await session.read(log)) ?? '', session.root);
      });
    },
    async environmentKey(files: TreeFiles): Promise<string> {
      const isPlain = setup === null || toolchain.isPlainInstall(setup);
      return hashOf(setup, installEnv, isPlain ? await toolchain.environmentKey(files) : hashFiles(files));
    },
    async install(shell: Shell, { scripts, warn }: InstallOptions): Promise<StepResult> {
      const session = scripts || setup !== null ? openForInstall(shell, warn) : openForChange(shell, warn);
      const step = await install(toolchain, session, setup, { scripts, scriptsOff });
      if (!step.ok) return step;
      await toolchain.relocate?.(openForInstall(shell));
      return prepareServers(services, openForChange(shell));
    },
    async harnessChanges(before: TreeFiles, after: TreeFiles): Promise<string[]> {
      const named = changedPaths(before, after, (path) => harness.has(path));
      return [
        ...new Set([...(await toolchain.harnessChanges(before, after, [...commands, ...preparations])), ...named]),
      ];
    },
    async dependencyChanges(before: TreeFiles, after: TreeFiles): Promise<DependencyChange[]> {
      const scripts = changedPaths(before, after, (path) => installers.has(path));
      return [
        ...(await toolchain.dependencyChanges(before, after)),
        ...scripts.map((path) => ({ path, text: 'Changes a file that the setup command runs.' })),
      ];
    },
  };
}

/** The `build` setting runs before every test run, if there are tests. */
function buildsOutsideTests({ build: detected, suite }: Toolchain, build: string | null): AnalysisCommand[] {
  if (build === null) return detected ? [detected] : [];
  return suite ? [] : [{ ...asWritten(build), isBuild: true }];
}

async function install(
  toolchain: Toolchain,
  session: Session,
  setup: string | null,
  options: { readonly scripts: boolean } & Pick<Tooling, 'scriptsOff'>,
): Promise<StepResult> {
  if (setup === null) return toolchain.install(session, options);
  const provided = await toolchain.provide?.(session);
  if (provided?.ok === false) return provided;
  const prepared = await toolchain.prepare?.(session);
  if (prepared?.ok === false) return prepared;
  return session.install(setup, options.scripts ? {} : options.scriptsOff);
}

function upgraderFor(toolchain: Toolchain, open: (shell: Shell) => Session, folder: string): FolderUpgrader | null {
  const { upgrader } = toolchain;
  if (!upgrader) return null;
  return {
    canonicalName: (name) => upgrader.canonicalName(name),
    installed: (shell) => upgrader.installed(open(shell)),
    documents: (shell, copy) => upgrader.documents(open(shell), copy),
    breakLoading: (shell, copies) => upgrader.breakLoading(open(shell), copies),
    substitutions: (files, name) => upgrader.substitutions(files, name),
    async upgrade(shell, targets): Promise<StepResult> {
      const step = await upgrader.upgrade(open(shell), targets, folder);
      if (step.ok) await toolchain.relocate?.(open(shell));
      return step;
    },
  };
}

async function add(
  toolchain: Toolchain,
  session: Session,
  packages: readonly string[],
  folder: string,
): Promise<StepResult> {
  const step = await (folder === '.'
    ? toolchain.add?.(session, packages)
    : toolchain.addTo?.(session, packages, folder));
  if (step?.ok) await toolchain.relocate?.(session);
  return step ?? refused('install', 'Here packages can be added only at the root of a project.');
}
