// Where a workspace says which versions of a package it accepts, and how those ranges are rewritten in place.
import { posix } from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import semver from 'semver';
import { isScalar, parseDocument } from 'yaml';
import type { Session } from '../session.ts';
import { DEPENDENCY_KEYS } from './manifest.ts';

const PNPM_WORKSPACE = 'pnpm-workspace.yaml';
const MAX_FILE_CHARS = 1024 * 1024;
/** One comparison: its operator, and a version of which later parts may be missing or wild. */
const SIMPLE_RANGE = /^((?:[\^~=]|>=)? {0,3}v?)(\d+(?:\.(?:\d+|[xX*])){0,2})(?:-[\w.-]+)?$/;
const CATALOG = /^catalog:(.*)$/;

export interface Declaration {
  readonly name: string;
  readonly path: string;
  /** The whole file. */
  readonly text: string;
  /** Where `range` starts in it. */
  readonly offset: number;
  readonly range: string;
  /** False for an override, which does not make the package a dependency. */
  readonly isListed: boolean;
  readonly isPeer: boolean;
}

type Place = readonly [path: string, ...keys: string[]];

/**
 * The ranges for a package in these folders' manifests, in the catalogs that they refer to, and in the root's overrides,
 * which would otherwise hold it back. An alias, a path or an address is no range, and is left out.
 */
export async function declarationsOf(
  session: Session,
  folders: readonly string[],
  name: string,
): Promise<Declaration[]> {
  const places: Place[] = [
    ...folders.flatMap((it) => DEPENDENCY_KEYS.map((key): Place => [posix.join(it, 'package.json'), key])),
    ['package.json', 'overrides'],
    ['package.json', 'resolutions'],
    ['package.json', 'pnpm', 'overrides'],
    [PNPM_WORKSPACE, 'overrides'],
  ];
  const texts = new Map<string, string>();
  const found = new Map<string, Declaration>();
  for (const [path, ...keys] of places) {
    const text = texts.get(path) ?? (await session.read(path)) ?? '';
    texts.set(path, text);
    const value = text.includes(name) && text.length <= MAX_FILE_CHARS ? stringAt(path, text, [...keys, name]) : null;
    if (!value) continue;
    const isListed = !keys.some((key) => key === 'overrides' || key === 'resolutions');
    const catalog = CATALOG.exec(value.range)?.[1];
    if (catalog !== undefined && /ependencies$/.test(keys[0] ?? '')) places.push(...catalogPlaces(catalog.trim()));
    else if (semver.validRange(value.range) !== null || value.range === 'latest')
      found.set(`${path}:${value.offset}`, {
        ...value,
        name,
        path,
        text,
        isListed,
        isPeer: keys[0] === 'peerDependencies',
      });
  }
  return [...found.values()];
}

/** pnpm keeps catalogs in its own file, and bun in the root's manifest. */
function catalogPlaces(catalog: string): Place[] {
  const named = ['catalogs', catalog || 'default'];
  return (named[1] === 'default' ? [['catalog'], named] : [named]).flatMap((keys): Place[] => [
    [PNPM_WORKSPACE, ...keys],
    ['package.json', ...keys],
    ['package.json', 'workspaces', ...keys],
  ]);
}

function stringAt(path: string, text: string, keys: string[]): Pick<Declaration, 'offset' | 'range'> | null {
  const [range, start = 0, end] = path === PNPM_WORKSPACE ? yamlAt(text, keys) : jsonAt(text, keys);
  if (typeof range !== 'string') return null;
  const at = text.slice(start, end).indexOf(range, range === '' ? 1 : 0);
  return at < 0 ? null : { range, offset: start + at };
}

type Located = readonly [value?: unknown, start?: number, end?: number];

function jsonAt(text: string, keys: string[]): Located {
  const tree = parseTree(text.replace(/^\uFEFF/, ' '));
  const node = tree && findNodeAtLocation(tree, keys);
  return node ? [node.value, node.offset, node.offset + node.length] : [];
}

function yamlAt(text: string, keys: string[]): Located {
  const node = parseDocument(text).getIn(keys, true);
  return isScalar(node) ? [node.source, node.range?.[0], node.range?.[1]] : [];
}

/** The range that admits `version` in the style of the old one. A peer's range that admits it already stays. */
export function restyled({ range, isPeer }: Pick<Declaration, 'range' | 'isPeer'>, version: string): string {
  const isAdmitted = range === 'latest' || semver.satisfies(version, range);
  const [, operator = '', numbers] = SIMPLE_RANGE.exec(range) ?? [];
  if (isAdmitted && (isPeer || numbers === undefined)) return range;
  if (numbers === undefined) return range.includes('||') ? `${range} || ^${version}` : `^${version}`;
  if (semver.prerelease(version)) return operator + version;
  const parts = version.split('.');
  return (
    operator +
    numbers
      .split('.')
      .map((part, i) => (/\d/.test(part) ? parts[i] : part))
      .join('.')
  );
}

/** Writes each declaration's file as it was read, with these ranges in place of its own. */
export async function writeRanges<T extends Declaration>(
  session: Session,
  declarations: readonly T[],
  rangeOf: (declaration: T) => string,
): Promise<void> {
  for (const [path, inFile] of Map.groupBy(declarations, (it) => it.path)) {
    let text = inFile[0]?.text ?? '';
    for (const it of inFile.toSorted((a, b) => b.offset - a.offset))
      text = text.slice(0, it.offset) + rangeOf(it) + text.slice(it.offset + it.range.length);
    await session.write(path, Buffer.from(text));
  }
}
