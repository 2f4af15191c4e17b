import { posix } from 'node:path';
import type { TestResult, TestRun } from '../core/task/test-run.ts';
import type { TreeFiles } from '../lib/files.ts';
import type { Shell } from '../sandbox/types.ts';
import {
  commandIn,
  filesIn,
  type InFolder,
  joinRuns,
  ownerOf,
  relativeTo,
  shellIn,
  splitByOwner,
  testsOwnedBy,
} from './folders.ts';
import type { Naming } from './naming.ts';
import type { Analyser, Analysis, Capture, Execution, InstallOptions, Project, StepResult } from './project.ts';
import { commandForTests, type NamedTest, namedTests } from './selection.ts';
import { refused } from './session.ts';
import { hashOf } from './trees.ts';
import type { FolderUpgrader, InstalledPackage } from './upgrades.ts';

const ENTERS_FOLDER = /^cd ([\w./@-]+) && (.*)$/s;

export interface Member extends InFolder {
  readonly project: Project;
}

/** Joins several folders' projects into one, with paths from the root. `outside` handles all other paths. */
export function joinProjects(members: readonly Member[], outside: Project): Project {
  const tested = members.filter(({ project }) => project.testCommand !== null);
  const level = tested.some(({ project }) => project.level === 'test') ? 'test' : 'suite';
  const ask = (question: keyof Naming, path: string): boolean => {
    const owner = ownerOf(members, path);
    return owner ? owner.project[question](relativeTo(owner.folder, path)) : outside[question](path);
  };
  const commandFor = (
    files: readonly string[],
    tests: readonly (TestResult & NamedTest)[] = [],
    seed?: number,
  ): string | null =>
    splitByOwner(tested, files)
      .map(([member, ownedFiles]) =>
        commandIn(
          member.folder,
          member.project.commandFor(ownedFiles, testsOwnedBy(member, tested, tests), seed) ?? '',
        ),
      )
      .join(' && ') || null;
  const fromEach = async <T>(get: (member: Member) => Promise<T[]>): Promise<T[]> =>
    (await Promise.all(members.map(get))).flat();

  return {
    description: members.map(({ folder, project }) => `${folder}: ${project.description}`).join('; '),
    runtimes: [...new Set(members.flatMap(({ project }) => project.runtimes))],
    level,
    testCommand: commandFor([]),
    commandFor: (files, tests, seed) =>
      commandForTests((chosen, named) => commandFor(chosen, named, seed), files, tests),
    analysers: members.flatMap(({ folder, project }) => project.analysers.map((it) => analyserIn(folder, it))),
    setups: members.flatMap(({ folder, project }) => project.setups.map((setup) => ({ ...setup, folder }))),
    run: (shell, line) => run(members, outside, shell, line),
    format: outside.format,
    add: members.some(({ project }) => project.add) ? (...args) => add(members, ...args) : null,
    upgraderFor: (folder) => upgraderFor(members, folder),
    dependencyFolders: members.flatMap(({ folder, project }) =>
      project.dependencyFolders.map((path) => posix.join(folder, path)),
    ),
    generatedFiles: members.flatMap(({ folder, project }) =>
      (project.generatedFiles ?? []).map((path) => posix.join(folder, path)),
    ),
    inlineTests: inlineTestsOf(tested),
    isTest: (path) => ask('isTest', path),
    isRunnableTest: (path) => ownerOf(tested, path) !== undefined && ask('isRunnableTest', path),
    isSource: (path) => ask('isSource', path),

    async environmentKey(files: TreeFiles): Promise<string> {
      return hashOf(
        await fromEach(async (it) => [it.folder, await it.project.environmentKey(filesIn(files, it.folder))]),
      );
    },
    async install(shell: Shell, { scripts, warn }: InstallOptions): Promise<StepResult> {
      for (const { folder, project } of members) {
        const options = { scripts, warn: (warning: string): void => warn?.(`${folder}/: ${warning}`) };
        const step = await project.install(shellIn(shell, folder), options);
        if (step.ok) continue;
        const remedy = `\nTo work without ${folder}, list only the other folders under \`projects\` in .github/agent.yml.`;
        const output = step.output + (scripts && members.length > 1 ? remedy : '');
        return { ...step, command: commandIn(folder, step.command), output };
      }
      return { ok: true };
    },
    async runTests(shell, files = [], tests = [], seed?): Promise<TestRun> {
      if (tested.length === 0) return outside.runTests(shell);
      const runs = [];
      for (const [member, ownedFiles] of splitByOwner(tested, files)) {
        const [{ folder, project }, ownedTests] = [member, testsOwnedBy(member, tested, namedTests(files, tests))];
        runs.push({ folder, run: await project.runTests(shellIn(shell, folder), ownedFiles, ownedTests, seed) });
      }
      return joinRuns(commandFor(files) ?? '', level, runs);
    },
    async captureValues(shell: Shell, files: readonly string[] = []): Promise<Capture[]> {
      const captures = [];
      for (const [{ folder, project }, ownedFiles] of splitByOwner(tested, files)) {
        const found = await project.captureValues(shellIn(shell, folder), ownedFiles);
        captures.push(...found.map((it) => ({ ...it, frames: fromRoot(folder, it.frames) })));
      }
      return captures;
    },
    harnessChanges: (before, after) =>
      fromEach(async ({ folder, project }) => {
        const changes = await project.harnessChanges(filesIn(before, folder), filesIn(after, folder));
        return changes.map((change) => posix.join(folder, change));
      }),
    dependencyChanges: (before, after) =>
      fromEach(async ({ folder, project }) =>
        fromRoot(folder, await project.dependencyChanges(filesIn(before, folder), filesIn(after, folder))),
      ),
  };
}

/** A line that starts by entering a project's folder gets that project's programs and services. */
function run(members: readonly Member[], outside: Project, shell: Shell, line: string): Promise<Execution> {
  const [, folder = '.', rest = line] = ENTERS_FOLDER.exec(line.replace(/^\(([^()]*)\)$/, '$1')) ?? [];
  const member = members.find((each) => each.folder === posix.join(folder, '.').replace(/\/$/, ''));
  return member ? member.project.run(shellIn(shell, member.folder), rest) : outside.run(shell, line);
}

async function add(
  members: readonly Member[],
  shell: Shell,
  packages: readonly string[],
  folder: string,
): Promise<StepResult> {
  const owner = ownerOf(members, folder);
  if (owner?.project.add)
    return owner.project.add(shellIn(shell, owner.folder), packages, relativeTo(owner.folder, folder));
  const folders = members.filter(({ project }) => project.add).map((member) => member.folder);
  return refused('install', `Set \`folder\` to one of: ${folders.join(', ')}.`);
}

function upgraderFor(members: readonly Member[], target: string): FolderUpgrader | null {
  const owner = ownerOf(members, target);
  const upgrader = owner?.project.upgraderFor(relativeTo(owner.folder, target));
  if (!owner || !upgrader) return null;
  const { folder } = owner;
  return {
    canonicalName: upgrader.canonicalName,
    upgrade: (shell, targets) => upgrader.upgrade(shellIn(shell, folder), targets),
    documents: (shell, copy) => upgrader.documents(shellIn(shell, folder), copy),
    breakLoading: (shell, copies) => upgrader.breakLoading(shellIn(shell, folder), copies),
    substitutions: async (files, name) =>
      (await upgrader.substitutions(filesIn(files, folder), name)).map((it) =>
        folder === '.' ? it : `${folder}/${it}`,
      ),
    async installed(shell: Shell): Promise<InstalledPackage[] | null> {
      const copies = await upgrader.installed(shellIn(shell, folder));
      return copies?.map((it) => ({ ...it, usedBy: it.usedBy.map((user) => posix.join(folder, user)) })) ?? null;
    },
  };
}

function inlineTestsOf(members: readonly Member[]): Project['inlineTests'] {
  const first = members.find(({ project }) => project.inlineTests)?.project.inlineTests;
  const mayBeIn = (path: string): boolean => {
    const owner = ownerOf(members, path);
    return owner?.project.inlineTests?.mayBeIn(relativeTo(owner.folder, path)) ?? false;
  };
  const readerOf = (path: string): Project['inlineTests'] => ownerOf(members, path)?.project.inlineTests;
  return first && { mayBeIn, outline: (path, bytes) => (readerOf(path) ?? first).outline(path, bytes) };
}

function analyserIn(folder: string, analyser: Analyser): Analyser {
  return {
    command: commandIn(folder, analyser.command),
    async run(shell: Shell): Promise<Analysis> {
      const analysis = await analyser.run(shellIn(shell, folder));
      return analysis.status === 'done' ? { ...analysis, errors: fromRoot(folder, analysis.errors) } : analysis;
    },
  };
}

function fromRoot<T extends { readonly path: string }>(folder: string, items: readonly T[]): T[] {
  return items.map((item) => ({ ...item, path: posix.join(folder, item.path) }));
}
