import type { TreeFiles } from '../../lib/files.ts';
import type { ChangedFile, InstallRules } from '../language.ts';
import { edited, readTexts } from '../manifest-texts.ts';
import { quoted } from '../output.ts';
import type { DependencyChange, Setup } from '../project.ts';
import { changedPaths } from '../trees.ts';
import type { BuildTool } from './build-tool.ts';
import { declarationsOf } from './declared.ts';

const RUNNER_SETTINGS =
  /(?:^|\/)(?:junit-platform\.properties|testng\.xml|META-INF\/services\/org\.(?:junit|testng)\.[\w.]+)$/;
/** The parts of a POM that can bring in code. */
const POM_SOURCES = ['dependency', 'plugin', 'extension', 'parent', 'repository', 'pluginRepository'];
const POM_VERSION = /<[\w.-]{1,100}[.-]version>[^<]{1,100}</g;
const GRADLE_SOURCE =
  /["'][\w.-]{1,200}:[\w.-]{1,200}[:"']|^(?:id|kotlin|maven|url|apply)\b|\b(?:group|module|version(?:\.ref)?) ?[:=]/;

/** Maven loads these into its own process, even for a goal that only fetches dependencies. */
const POM_EXTENSIONS = /<extensions?[\s>]|maven-dependency-plugin/;
/** `implementation 'a:b:1'` or `testImplementation(libs.junit)`, and nothing else on the line. */
const PLAIN_GRADLE_DEPENDENCY = /^\w{0,40}(?:mplementation|[aA]pi|Only) ?\(?(?:["'][\w.:+-]+["']|libs\.[\w.]+)\)?$/;

export const installRules: InstallRules = {
  dependencyFiles: /(?:^|\/)(?:pom\.xml|gradle\.(?:properties|lockfile))$|\.gradle(?:\.kts)?$|\.versions\.toml$/,
  inertFiles: /(?:^|\/)(?:buildSrc|build-logic)\//,
  pluginFiles: /(?:^|\/)\.mvn\/(?:extensions\.xml|jvm\.config|maven\.config)$/,
  codeIn,
};

/** Reports every build file change except to dependencies, since a build can skip tests in too many ways to list. */
export async function harnessChanges(tool: BuildTool, before: TreeFiles, after: TreeFiles): Promise<string[]> {
  const changes = changedPaths(before, after, (path) => RUNNER_SETTINGS.test(path));
  const [old, current] = [await withoutVersions(tool, before), await withoutVersions(tool, after)];
  for (const path of changedPaths(before, after, tool.isManifest).filter((it) => !it.endsWith('.lockfile'))) {
    const oldText = old.get(path) ?? (await textOf(before, path));
    if (buildLogic(path, oldText) !== buildLogic(path, current.get(path) ?? (await textOf(after, path))))
      changes.push(path);
  }
  return changes;
}

/** The texts that hold the version of a dependency, such as in a property, with those versions taken out. */
async function withoutVersions(tool: BuildTool, files: TreeFiles): Promise<Map<string, string>> {
  const declarations = declarationsOf(await readTexts(files, tool.isManifest));
  return new Map(edited(declarations.map(({ span }) => ({ span, text: '' }))).map(({ path, text }) => [path, text]));
}

export async function dependencyChanges(
  tool: BuildTool,
  before: TreeFiles,
  after: TreeFiles,
): Promise<DependencyChange[]> {
  const changes = [];
  for (const path of changedPaths(before, after, tool.isManifest)) {
    const known = new Set(sources(path, await textOf(before, path)));
    for (const added of new Set(sources(path, await textOf(after, path)).filter((it) => !known.has(it)))) {
      changes.push({ path, text: `Adds or changes ${quoted(added)}.` });
    }
  }
  return changes;
}

function sources(path: string, text: string): string[] {
  if (!path.endsWith('.xml')) return linesOf(text).filter((line) => path.endsWith('.toml') || GRADLE_SOURCE.test(line));
  const elements = POM_SOURCES.flatMap((tag) =>
    text
      .split(`<${tag}>`)
      .slice(1)
      .map((rest) => `${tag} ${wordsOf(rest.split(`</${tag}>`, 1)[0] ?? '')}`),
  );
  return [...elements, ...(text.match(POM_VERSION) ?? []).map((it) => it.slice(1, -1).replace('>', ' '))];
}

function buildLogic(path: string, text: string): string {
  if (!path.endsWith('.xml')) {
    const isDependency = (line: string): boolean => /^\w{0,40}(?:mplementation|[aA]pi|Only)\b/.test(line);
    return path.endsWith('.toml')
      ? ''
      : linesOf(text)
          .filter((line) => !isDependency(line))
          .join('\n');
  }
  const [head = '', ...rest] = text.split(/<\/?dependencies>/);
  return [head, ...rest.filter((_, index) => index % 2 === 1)].join('').replace(/\s+/g, '');
}

function wordsOf(xml: string): string {
  return xml
    .replace(/<[^<>]*>/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

async function textOf(files: TreeFiles, path: string): Promise<string> {
  return (await files.read(path))?.toString() ?? '';
}

/** Redgreen's own install gives a change's Gradle build no network, and runs none of a POM's plugins. */
function codeIn({ path, before, after }: ChangedFile, setups: readonly Setup[]): string | null {
  if (/\.(?:toml|lockfile)$/.test(path)) return null;
  const isPom = path.endsWith('.xml');
  if (setups.some(({ isCustom }) => isCustom)) {
    const logicOf = (text: string): string =>
      isPom
        ? buildLogic(path, text)
        : linesOf(text)
            .filter((line) => !PLAIN_GRADLE_DEPENDENCY.test(line))
            .join('\n');
    if (logicOf(before) !== logicOf(after))
      return 'it changes more than dependencies, and the setup command may run it';
  }
  const known = new Set(extensionsOf(before));
  return isPom && extensionsOf(after).some((it) => !known.has(it)) ? 'Maven loads its build extensions' : null;
}

function extensionsOf(pom: string): string[] {
  return pom
    .split(/<\/?(?:plugin|build)>/)
    .filter((part) => POM_EXTENSIONS.test(part))
    .map(wordsOf);
}
