// Finds the projects of a repository that cannot be installed and tested from its root.
import { posix } from 'node:path';
import { projectSchema, type Settings, settingsSchema } from '../core/task/settings.ts';
import { detectProject } from '../languages/detect.ts';
import { filesIn } from '../languages/folders.ts';
import type { Project } from '../languages/project.ts';
import type { TreeFiles } from '../lib/files.ts';

/** As many as `agent.yml` may list. */
const MAX_PROJECTS = 20;
const MAX_INSPECTED_FOLDERS = 60;
const MAX_DEPTH = 4;
const MAX_MANIFEST_BYTES = 1024 * 1024;
const DEFAULTS = settingsSchema.parse({});

/** A manifest under one of these belongs to no part of the product that can be tested alone. */
const LEFT_OUT =
  /^(?:[._].*|(?:.*[-_])?(?:examples?|samples?|demos?|docs?|fixtures?|templates?|tests?|e2e|benchmarks?)|documentation|website|tutorials?|playgrounds?|bench(?:es)?|fuzz|testdata|testing|spec|cypress|vendor(?:ed)?|(?:third|3rd)[-_]?party|externals?|extern|deps|node_modules|bower_components|site-packages|dist|build|android|ios)$/i;

interface Ecosystem {
  readonly manifest: RegExp;
  readonly code: RegExp;
  /** For each file, the text by which a folder takes in the projects of this kind below it. */
  readonly workspace: Readonly<Record<string, RegExp>>;
}

const ANY = /^/;
const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    manifest: /^(?:package\.json|deno\.jsonc?)$/,
    code: /\.[cm]?[jt]sx?$/,
    workspace: {
      'package.json': /"workspaces"/,
      'pnpm-workspace.yaml': /^packages:/m,
      'lerna.json': ANY,
      'nx.json': ANY,
      'deno.json': /"workspace"/,
      'deno.jsonc': /"workspace"/,
    },
  },
  {
    manifest: /^(?:pyproject\.toml|setup\.py|Pipfile|requirements[\w.-]{0,50}\.txt|manage\.py)$/,
    code: /\.py$/,
    workspace: {
      'pyproject.toml': /^\[tool\.uv\.workspace\]|\bpath ?= ?"|^testpaths\b/m,
      'requirements.txt': /^-[er] /m,
      'setup.py': ANY,
      'manage.py': ANY,
    },
  },
  { manifest: /^go\.(?:mod|work)$/, code: /\.go$/, workspace: { 'go.work': ANY } },
  { manifest: /^Cargo\.toml$/, code: /\.rs$/, workspace: { 'Cargo.toml': /^\s{0,9}\[workspace[\].]/m } },
  {
    manifest: /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/,
    code: /\.(?:java|kt|groovy|scala)$/,
    workspace: { 'pom.xml': /<module>/, 'settings.gradle': /include/, 'settings.gradle.kts': /include/ },
  },
  { manifest: /^CMakeLists\.txt$/, code: /\.c(?:c|pp|xx)?$/, workspace: { 'CMakeLists.txt': ANY } },
];

/**
 * Returns the subfolders that have a manifest and tests, outermost first. Returns none for a repository whose root has
 * tests of its own, or runs those of a workspace.
 */
export async function findProjects(base: TreeFiles): Promise<Settings['projects']> {
  const found: string[] = [];
  const queue = [{ folder: '.', ecosystems: ECOSYSTEMS }];
  for (const [index, { folder, ecosystems }] of queue.entries()) {
    if (index === MAX_INSPECTED_FOLDERS || found.length === MAX_PROJECTS) break;
    const files = filesIn(base, folder);
    const workspaces = await workspacesIn(files);
    const open = ecosystems.filter((it) => !workspaces.includes(it));
    const inner = outermost(open.flatMap((it) => manifestFolders(files, it)));
    if (folder === '.' && inner.length === 0) break;
    if (hasOwnTests(await detectProject(files, DEFAULTS), files, workspaces)) found.push(folder);
    else queue.push(...inner.map((path) => ({ folder: posix.join(folder, path), ecosystems: open })));
  }
  return found.includes('.') ? [] : found.flatMap((path) => projectSchema.safeParse({ path }).data ?? []);
}

/** A runner also finds the tests of the projects below its folder, but nothing has installed what those need. */
function hasOwnTests(project: Project, files: TreeFiles, workspaces: readonly Ecosystem[]): boolean {
  if (project.testCommand === null) return false;
  const paths = files.entries.map(({ path }) => path);
  const tests = paths.filter((path) => project.isRunnableTest(path) || project.inlineTests?.mayBeIn(path));
  return ECOSYSTEMS.some((ecosystem) => {
    const all = tests.filter((path) => ecosystem.code.test(path));
    const others = workspaces.includes(ecosystem) ? [] : manifestFolders(files, ecosystem);
    const own = all.filter((path) => !others.some((folder) => path.startsWith(`${folder}/`)));
    // Python needs no manifest, so one stray script must not pass for the project.
    const hasManifest = paths.some((path) => !path.includes('/') && ecosystem.manifest.test(path));
    return own.length > (hasManifest ? 0 : tests.length / 2);
  });
}

async function workspacesIn(files: TreeFiles): Promise<Ecosystem[]> {
  const found = new Set<Ecosystem>();
  for (const ecosystem of ECOSYSTEMS) {
    for (const [name, pattern] of Object.entries(ecosystem.workspace)) {
      const isThere = files.entries.some(({ path, size }) => path === name && size <= MAX_MANIFEST_BYTES);
      const bytes = isThere ? await files.read(name) : null;
      if (bytes && pattern.test(new TextDecoder().decode(bytes))) found.add(ecosystem);
    }
  }
  return [...found];
}

function manifestFolders({ entries }: TreeFiles, { manifest }: Ecosystem): string[] {
  const hasManifest = entries.some(({ path }) => manifest.test(path));
  // Django's `manage.py` lists no dependencies, so by itself it belongs to the manifest above it.
  const isPartOfThis = (path: string): boolean =>
    hasManifest &&
    path.endsWith('/manage.py') &&
    !entries.some((it) => it.path.startsWith(`${posix.dirname(path)}/requirements/`));
  return entries.flatMap(({ path, isLinked }) => {
    if (isLinked || !manifest.test(posix.basename(path)) || isPartOfThis(path)) return [];
    const parts = path.split('/').slice(0, -1);
    const isCandidate = parts.length > 0 && parts.length <= MAX_DEPTH && !parts.some((part) => LEFT_OUT.test(part));
    return isCandidate ? parts.join('/') : [];
  });
}

function outermost(folders: readonly string[]): string[] {
  const all = new Set(folders);
  const isInner = (folder: string): boolean =>
    folder.includes('/') && (all.has(posix.dirname(folder)) || isInner(posix.dirname(folder)));
  return [...all].filter((folder) => !isInner(folder)).sort();
}
