// Moves Go modules to other versions. From version 2 on, each major version has a module path of its own.
import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { declarationsIn } from '../declarations.ts';
import { edited, type Replacement, readTexts, spansOf, writeTexts } from '../manifest-texts.ts';
import type { StepResult } from '../project.ts';
import { refused, type Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { type InstalledPackage, type PackageTarget, readChangelog, type Upgrader } from '../upgrades.ts';
import { numbersOf } from '../version-range.ts';
import { directivesIn, directivesOf, GO_ENV, isManifest, MODULE_PATH, moduleFolders } from './modules.ts';

const MAJOR_SUFFIX = /(?<=^gopkg\.in\/.*)\.v\d+$|\/v(?:[2-9]|[1-9]\d+)$/;
const MAX_LATER_MAJORS = 30;
const MAX_SOURCE_FILES = 20_000;
const MODULE_LINE = `{{if not .Main}}{{.Path}} {{.Version}} {{.Indirect}} {{.Dir}}{{end}}`;
const IMPORT = /^[ \t]*(?:import[ \t]+)?(?:[\w.]+[ \t]+)?"([^"\n]{1,500})"[ \t]*(?:\/\/.*)?\r?$/dgm;
const REQUIREMENT = /^(?:require)?[ \t]+(\S{1,500}[ \t]+v\S{1,100})[ \t]*(?:\/\/.*)?\r?$/dgm;
const EXPORTED = '^(func (\\([^)]*\\) )?|type |var |const )[A-Z]';
const PANIC = 'func init() { panic("This package was loaded.") }';

interface Module extends InstalledPackage {
  readonly path: string;
  /** The folder of the repository's module that requires it. */
  readonly folder: string;
}

export function goUpgrader(files: TreeFiles): Upgrader {
  return {
    canonicalName: (name) => (MODULE_PATH.test(name) && !name.includes('@') ? withoutMajor(name) : null),
    installed: (session) => installed(session, files),
    upgrade: (session, targets, folder) => upgrade(session, files, targets, folder),
    documents: async (session, { location }) => ({
      changelog: await readChangelog(session, location),
      declarations: await declarationsIn(
        session,
        location,
        "-name '*.go' ! -name '*_test.go' ! -path '*/internal/*'",
        EXPORTED,
      ),
    }),
    breakLoading,
    substitutions,
  };
}

function withoutMajor(path: string): string {
  return path.replace(MAJOR_SUFFIX, '');
}

function withMajor(name: string, major: number): string {
  if (name.startsWith('gopkg.in/')) return `${name}.v${major}`;
  return major < 2 ? name : `${name}/v${major}`;
}

/** Lists what each `go.mod` requires, and what the build takes in, since before Go 1.17 that was not all required. */
async function installed(session: Session, files: TreeFiles): Promise<Module[] | null> {
  const found: Module[] = [];
  for (const folder of await moduleFolders(files)) {
    const directives = directivesOf((await session.read(posix.join(folder, 'go.mod'))) ?? '');
    const required = directives.flatMap((line) => /^require (\w\S*)/.exec(line)?.[1] ?? []);
    const lines = [
      `cd ${quote(`./${folder}`)}`,
      `go list -e -deps -test -f ${quote(`{{with .Module}}${MODULE_LINE}{{end}}`)} ./...`,
      `go list -e -m -f ${quote(MODULE_LINE)} ${required.map(quote).join(' ')}`,
    ];
    const printed = await session.printed(lines.join(' && '), GO_ENV);
    if (printed === null) return null;
    const modules = new Map(Array.from(printed.matchAll(/^(\S+) v(\S+) (\w+) (.*)$/gm), (match) => [match[1], match]));
    for (const [, path = '', version = '', isIndirect, location] of modules.values()) {
      const usedBy = isIndirect === 'false' && required.includes(path) ? [folder] : [];
      found.push({
        name: withoutMajor(path),
        version,
        location: location || `${session.root}/vendor/${path}`,
        usedBy,
        path,
        folder,
      });
    }
  }
  return found;
}

async function upgrade(
  session: Session,
  files: TreeFiles,
  targets: readonly PackageTarget[],
  within: string,
): Promise<StepResult> {
  const modules = await installed(session, files);
  if (!modules) return refused('go list', 'Go cannot list the modules. Run `go mod tidy` first.');
  const inScope = modules.filter(({ folder }) => within === '.' || `${folder}/`.startsWith(`${within}/`));
  for (const [folder, own] of Map.groupBy(inScope, (it) => it.folder)) {
    const step = await upgradeIn(session, files, folder, own, targets);
    if (!step.ok) return step;
  }
  if (!files.entries.some(({ path }) => path === 'vendor/modules.txt')) return { ok: true };
  return session.install(
    files.entries.some(({ path }) => path === 'go.work') ? 'go work vendor' : 'go mod vendor',
    GO_ENV,
  );
}

/** Of several major versions of one module, the newest moves, and the repository's imports of the others follow it. */
async function upgradeIn(
  session: Session,
  files: TreeFiles,
  folder: string,
  modules: readonly Module[],
  targets: readonly PackageTarget[],
): Promise<StepResult> {
  const queries: Query[] = [];
  const renamed = new Map<string, Query>();
  const oldestFirst = modules.toSorted((a, b) => majorOf(a.version) - majorOf(b.version));
  for (const target of targets) {
    const copies = oldestFirst.filter(({ name }) => name === target.name);
    const direct = copies.filter(({ usedBy }) => usedBy.length > 0);
    const copy =
      direct.at(-1) ?? copies.findLast(({ version }) => majorOf(version) === majorOf(target.version)) ?? copies.at(-1);
    if (!copy) continue;
    const path = await pathFor(session, copy, target.version);
    if (path !== copy.path && direct.length === 0) {
      return refused(
        'go get',
        `Only other modules import ${copy.path}, and they choose its major version. Upgrade one of those that \`go mod why -m\` names.`,
      );
    }
    const query = { path, version: target.version.replace(/^(?=\d)/, 'v') };
    for (const old of direct.filter((it) => it.path !== path)) renamed.set(old.path, query);
    queries.push(query);
  }
  if (queries.length === 0) return { ok: true };
  return get(session, files, { folder, queries, renamed, required: modules.map(({ path }) => path) });
}

function majorOf(version: string): number {
  return numbersOf(version)[0] ?? 0;
}

/** A module from before Go had modules keeps one path for every major version. */
async function pathFor(session: Session, { name, path, version, usedBy }: Module, wanted: string): Promise<string> {
  const exists = async (major: number): Promise<boolean> =>
    (
      await session.install(`cd && go list -m ${quote(`${withMajor(name, major)}@latest`)}`, {
        ...GO_ENV,
        GO111MODULE: 'on',
      })
    ).ok;
  const current = majorOf(version);
  if (wanted !== 'latest') {
    const major = majorOf(wanted);
    const staysIncompatible = version.endsWith('+incompatible') && !(await exists(major));
    return major === current || staysIncompatible ? path : withMajor(name, major);
  }
  const first = Math.max(current, 1);
  let major = first;
  while (usedBy.length > 0 && major < first + MAX_LATER_MAJORS && (await exists(major + 1))) major += 1;
  return major === first ? path : withMajor(name, major);
}

interface Query {
  readonly path: string;
  readonly version: string;
}

interface Plan {
  readonly folder: string;
  readonly queries: readonly Query[];
  /** What replaces each module path that is given up. */
  readonly renamed: ReadonlyMap<string, Query>;
  readonly required: readonly string[];
}

/** Tidying drops the old version, but may change more. So it is done only where the path changes or all was tidy. */
async function get(session: Session, files: TreeFiles, plan: Plan): Promise<StepResult> {
  const inModule = session.within(plan.folder);
  const isRenamed = plan.renamed.size > 0;
  const tidies = isRenamed || (await inModule.install('go mod tidy -diff', GO_ENV)).ok;
  if (isRenamed) await rename(session, files, plan);
  const operands = plan.queries.map(({ path, version }) => quote(`${path}@${version}`));
  const step = await inModule.install(`go get ${operands.join(' ')}`, GO_ENV);
  if (!step.ok || !tidies) return step;
  // Go before 1.16 has no `-e`, which goes on past a package that the new version has removed.
  return inModule.install('go mod tidy -e || go mod tidy', GO_ENV);
}

/** Rewrites the imports, and the requirement in its place. Go turns the query in `go.mod` into a version. */
async function rename(session: Session, files: TreeFiles, { folder, queries, renamed, required }: Plan): Promise<void> {
  const roots = files.entries
    .filter(({ path }) => posix.basename(path) === 'go.mod')
    .map(({ path }) => path.slice(0, -'go.mod'.length));
  const isOwn = (path: string): boolean =>
    path.endsWith('.go') &&
    !/(?:^|\/)(?:vendor|testdata)\//.test(path) &&
    posix.join(longestPrefix(path, roots), '.') === folder;
  const sources = await readTexts(files, isOwn, MAX_SOURCE_FILES);
  const prefixes = [...required, ...queries.map(({ path }) => path)].map((path) => `${path}/`);
  const replacements = sources
    .flatMap((file) => spansOf(file, IMPORT))
    .flatMap((span): Replacement[] => {
      const old = longestPrefix(`${span.written}/`, prefixes).slice(0, -1);
      const path = renamed.get(old)?.path;
      return path ? [{ span, text: path + span.written.slice(old.length) }] : [];
    });
  const manifests = await readTexts(files, (path) => path === posix.join(folder, 'go.mod'));
  const requirements = manifests
    .flatMap((file) => spansOf(file, REQUIREMENT))
    .flatMap((span): Replacement[] => {
      const query = renamed.get(span.written.replace(/\s.*/, ''));
      return query ? [{ span, text: `${query.path} ${query.version}` }] : [];
    });
  await writeTexts(session, edited([...replacements, ...requirements]));
}

function longestPrefix(text: string, prefixes: readonly string[]): string {
  return prefixes.reduce((longest, it) => (text.startsWith(it) && it.length > longest.length ? it : longest), '');
}

/** Adds to existing files, since Go remembers which files a downloaded package has. */
async function breakLoading(session: Session, copies: readonly InstalledPackage[]): Promise<boolean> {
  const folders = [...new Set(copies.map(({ location }) => quote(location)))].join(' ');
  return (await session.step(`find ${folders} -type f -name '*.go' -exec sed -i ${quote(`$a ${PANIC}`)} {} +`)).ok;
}

async function substitutions(files: TreeFiles, name: string): Promise<string[]> {
  const found: string[] = [];
  for (const { path, blob } of files.entries) {
    if (path.startsWith(`vendor/${name}`)) found.push(`${path}: has the content ${blob}`);
    if (!isManifest(path) || path.endsWith('.sum')) continue;
    for (const line of await directivesIn(files, path)) {
      const [directive = '', module = ''] = line.split(' ');
      if (/^(?:replace|module)$/.test(directive) && withoutMajor(module) === name) found.push(`${path}: ${line}`);
    }
  }
  return found;
}
