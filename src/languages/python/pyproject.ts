import { parse } from 'smol-toml';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import { dependencyTableSchema, directRequirement, requirementsOf } from './poetry.ts';
import { extrasOf, nameOf, normalName, withoutEditable } from './requirements.ts';

const MAX_MANIFEST_BYTES = 8 * 1024 * 1024;
const FOR_TESTS = /^(?:(?:unit-?)?tests?|testing)$/;
const FOR_DEVELOPMENT = /^(?:dev(?:el(?:op(?:ment)?)?)?|local|ci)$/;

const strings = z.array(z.string()).catch([]);
const text = z.string().optional().catch(undefined);
const section = <T extends z.ZodType>(schema: T): z.ZodPreprocess<T> =>
  z.preprocess((value) => (typeof value === 'object' && !Array.isArray(value) ? value : {}), schema);
const groupEntry = z.union([z.string(), z.object({ 'include-group': z.string() })]);

const pyprojectSchema = z.object({
  'build-system': z.object({ requires: strings, 'build-backend': text }).optional().catch(undefined),
  'dependency-groups': z.record(z.string(), z.array(groupEntry)).catch({}),
  project: section(
    z.object({
      name: text,
      'requires-python': text,
      dynamic: strings,
      dependencies: strings,
      'optional-dependencies': z.record(z.string(), strings).catch({}),
    }),
  ),
  tool: section(
    z.looseObject({
      uv: section(
        z.object({
          'dev-dependencies': strings,
          sources: dependencyTableSchema,
          workspace: section(z.object({ members: strings, exclude: strings })),
        }),
      ),
      pdm: section(
        z.object({
          'dev-dependencies': z.record(z.string(), strings).catch({}),
          scripts: z.record(z.string(), z.unknown()).catch({}),
        }),
      ),
      poetry: section(
        z.object({
          name: text,
          dependencies: dependencyTableSchema,
          'dev-dependencies': dependencyTableSchema,
          group: z.record(z.string(), z.object({ dependencies: dependencyTableSchema })).catch({}),
          extras: z.record(z.string(), strings).catch({}),
        }),
      ),
    }),
  ),
});
export type Pyproject = z.infer<typeof pyprojectSchema>;

/** Empty when the file is missing or too large. */
export async function readText(files: TreeFiles, path: string): Promise<string> {
  const entry = files.entries.find((it) => it.path === path);
  const bytes = entry && entry.size <= MAX_MANIFEST_BYTES ? await files.read(path) : null;
  return new TextDecoder(bytes?.[0] === 0xff ? 'utf-16le' : 'utf-8')
    .decode(bytes ?? undefined)
    .replaceAll('\r\n', '\n');
}

/** A broken file reads as an empty one, and is left to pip and pytest, which report the error. */
export function parseToml(toml: string): unknown {
  try {
    return parse(toml.replace(/^\uFEFF/, ''));
  } catch {
    return {};
  }
}

export function parsePyproject(toml: string): Pyproject {
  return pyprojectSchema.parse(parseToml(toml));
}

/** Of a project's extras, groups or files, those for its tests, or failing that those for development. */
export function neededForTests(names: readonly string[], { orDevelopment = true } = {}): string[] {
  const forTests = names.filter((name) => FOR_TESTS.test(normalName(name)));
  return forTests.length > 0 || !orDevelopment
    ? forTests
    : names.filter((name) => FOR_DEVELOPMENT.test(normalName(name)));
}

/** What the test command asks for. */
export interface Selection {
  /** Of extras and groups. `*` means every extra. */
  readonly names: readonly string[];
  /** Whether to fall back on those for development. */
  readonly orDevelopment: boolean;
}

/** Returns what the code and its tests need, in pip's requirement syntax. */
export function testRequirements(pyproject: Pyproject, selection: Selection): string[] {
  const { project, tool } = pyproject;
  const groups = groupsOf(pyproject);
  const extras = Object.keys({ ...project['optional-dependencies'], ...tool.poetry.extras });
  const named = selection.names.flatMap((name) => (name === '*' ? extras : name)).map(normalName);
  const chosen = [...neededForTests([...groups.keys()], selection), ...named];
  const projectName = normalName(project.name ?? '');
  const wanted = new Set([
    ...project.dependencies,
    ...requirementsOf(tool.poetry.dependencies, () => false),
    ...chosen.flatMap((name) => groups.get(name) ?? []),
  ]);
  // Expand the project's own extras. Iterating a set visits entries added meanwhile, and visits a cycle only once.
  for (const requirement of wanted) {
    if (nameOf(requirement) !== projectName) continue;
    for (const more of extrasOf(requirement).flatMap((extra) => groups.get(extra) ?? [])) wanted.add(more);
  }
  return [...wanted].filter((it) => nameOf(it) !== projectName).map((it) => withSource(it, pyproject));
}

/** Everything that the file can make an installer fetch. */
export function allRequirements(pyproject: Pyproject): string[] {
  const { project, tool, 'build-system': build } = pyproject;
  const listed = [project.dependencies, requirementsOf(tool.poetry.dependencies), build?.requires ?? []];
  return [...listed, ...groupsOf(pyproject).values()].flat().map((it) => withSource(it, pyproject));
}

/** Extras and every kind of dependency group, merged by name. */
function groupsOf({
  project,
  tool: { uv, pdm, poetry },
  'dependency-groups': standard,
}: Pyproject): Map<string, string[]> {
  const included = (name: string): string[] => {
    const names = new Set([name]);
    const found: string[] = [];
    for (const next of names) {
      for (const entry of Object.hasOwn(standard, next) ? (standard[next] ?? []) : []) {
        if (typeof entry === 'string') found.push(entry);
        else names.add(entry['include-group']);
      }
    }
    return found;
  };
  const groups = new Map<string, string[]>();
  const add = (name: string, list: readonly string[]): void => {
    if (list.length > 0) groups.set(normalName(name), [...(groups.get(normalName(name)) ?? []), ...list]);
  };
  for (const [name, list] of Object.entries(project['optional-dependencies'])) add(name, list);
  for (const name of Object.keys(standard)) add(name, included(name));
  for (const [name, { dependencies }] of Object.entries(poetry.group)) add(name, requirementsOf(dependencies));
  for (const [name, members] of Object.entries(poetry.extras)) {
    add(
      name,
      requirementsOf(poetry.dependencies, (member) => members.includes(member)),
    );
  }
  for (const [name, list] of Object.entries(pdm['dev-dependencies'])) add(name, list.map(withoutEditable));
  add('dev', [...uv['dev-dependencies'], ...requirementsOf(poetry['dev-dependencies'])]);
  return groups;
}

function withSource(requirement: string, { tool }: Pyproject): string {
  const [name, [source] = []] =
    Object.entries(tool.uv.sources).find(([key]) => normalName(key) === nameOf(requirement)) ?? [];
  return (name && source && directRequirement(name, source)) || requirement;
}
