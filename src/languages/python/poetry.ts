import { z } from 'zod';

const detailsSchema = z.object({
  version: z.string().default('*'),
  extras: z.array(z.string()).default([]),
  optional: z.boolean().default(false),
  python: z.string().optional(),
  platform: z.string().optional(),
  markers: z.string().optional(),
  git: z.string().optional(),
  rev: z.string().optional(),
  tag: z.string().optional(),
  branch: z.string().optional(),
  url: z.string().optional(),
  path: z.string().optional(),
});
export type Details = z.infer<typeof detailsSchema>;

const oneSchema = z.preprocess((value) => (typeof value === 'string' ? { version: value } : value), detailsSchema);
/** A table of dependencies as Poetry writes them, each with its alternatives. uv's sources have the same keys. */
export const dependencyTableSchema = z
  .record(z.string(), z.preprocess((value) => [value].flat(), z.array(oneSchema)).catch([]))
  .catch({});
export type DependencyTable = z.infer<typeof dependencyTableSchema>;

const CLAUSE = /(\^|~=?|[<>=!]=?=?)? {0,9}(\d[\w.*+!-]{0,50})/g;

/** Converts the table to pip's requirement syntax. An optional dependency is taken only if `wanted` says so. */
export function requirementsOf(table: DependencyTable, wanted: (name: string) => boolean = () => true): string[] {
  return Object.entries(table).flatMap(([name, alternatives]) =>
    alternatives.filter((it) => name !== 'python' && (!it.optional || wanted(name))).map((it) => requirement(name, it)),
  );
}

/** Returns null for a dependency that comes from an index. */
export function directRequirement(name: string, { git, rev, tag, branch, url, path }: Details): string | null {
  if (path) return `./${path}`;
  const ref = rev ?? tag ?? branch;
  if (git) return `${name} @ git+${git}${ref ? `@${ref}` : ''}`;
  return url ? `${name} @ ${url}` : null;
}

/** pip has no "or", so of several ranges the last is taken, which by custom is the newest. */
export function clausesOf(constraint: string): [operator: string, version: string][] {
  const clauses = [...(constraint.split('|').at(-1) ?? '').matchAll(CLAUSE)];
  return clauses.flatMap(([, operator = '=', version = '']): [string, string][] => {
    if (operator !== '^' && operator !== '~') return [[operator === '=' ? '==' : operator, version]];
    const parts = version.split('.', 3).map((part) => Number.parseInt(part, 10) || 0);
    const fixed = operator === '~' ? 1 : parts.findIndex((part) => part > 0);
    const last = fixed < 0 ? parts.length - 1 : Math.min(fixed, parts.length - 1);
    return [
      ['>=', version],
      ['<', [...parts.slice(0, last), (parts[last] ?? 0) + 1].join('.')],
    ];
  });
}

function requirement(name: string, details: Details): string {
  const { version, extras, python = '*', platform, markers } = details;
  const named = extras.length > 0 ? `${name}[${extras.join(',')}]` : name;
  const conditions = [
    ...clausesOf(python).map(([operator, number]) => `${pythonMarker(number)} ${operator} "${number}"`),
    ...(platform ? [`sys_platform == "${platform}"`] : []),
    ...(markers ? [`(${markers})`] : []),
  ];
  const range = clausesOf(version).map((clause) => clause.join(''));
  const wanted = directRequirement(named, details) ?? named + range.join(',');
  return conditions.length > 0 ? `${wanted} ; ${conditions.join(' and ')}` : wanted;
}

function pythonMarker(version: string): string {
  return version.split('.').length > 2 ? 'python_full_version' : 'python_version';
}
