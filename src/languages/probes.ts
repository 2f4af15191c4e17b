import { posix } from 'node:path';
import { z } from 'zod';
import { type Node, withSyntaxTree } from '../codemap/parse.ts';
import type { TestResult, TestRun } from '../core/task/test-run.ts';
import { portable } from './output.ts';
import type { Capture } from './project.ts';
import { parseJson } from './report.ts';
import type { Session } from './session.ts';
import { quote } from './shell-line.ts';

const MAX_FAILURES = 10;
const MAX_PLACES = 8;
const MAX_FRAMES = 4;
const MAX_VARIABLES = 12;
const MAX_RECORDS = 2000;
const MAX_TEXT_CHARS = 200;

/** Lines and columns count from 1. */
export interface Place {
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

/** The statement at a place. */
export interface Statement {
  readonly function: string;
  /** In scope before it, innermost first. */
  readonly variables: readonly string[];
}

export interface Site<S extends Statement> extends Place {
  readonly id: number;
  readonly statement: S;
}

/** A source file, with the sites in it. */
export interface Probed<S extends Statement> {
  readonly path: string;
  readonly text: string;
  readonly sites: readonly Site<S>[];
}

/** A folder outside the checkout, and a way to run tests with that folder first on the path. */
export interface Rig {
  readonly session: Session;
  readonly folder: string;
  readonly log: string;
  run(files: readonly string[]): Promise<TestRun>;
}

/** How a compiled language gives up its values with no debugger: the tests run again, built from an altered copy. */
export interface Prober<S extends Statement = Statement> {
  /** Prepares the first run, which only finds the places. */
  prepare?(rig: Rig): Promise<void>;
  /** Innermost first. */
  placesOf(failure: FailedTest): Place[];
  errorOf(message: string, place: Place): string;
  /** Null where no probe can stand. */
  statementAt(root: Node, place: Place): S | null;
  /** Runs the tests in `files` with probes, which write records to the log. It may leave the log empty. */
  runProbed(rig: Rig, sources: readonly Probed<S>[], files: readonly string[]): Promise<void>;
}

export interface FailedTest extends Pick<TestResult, 'name' | 'file'> {
  readonly message: string;
}

const text = z.string().max(1000);
const recordSchema = z.object({
  site: z.int(),
  /** The test or one that encloses it. Empty if unknown. */
  test: text,
  /** Grows each time that a site is reached, so the greatest is the innermost call of the last failure. */
  order: z.number(),
  variables: z.array(z.object({ name: text, value: text })).max(MAX_VARIABLES),
});
type ProbeRecord = z.infer<typeof recordSchema>;

export async function probeFailures(prober: Prober, rig: Rig, files: readonly string[]): Promise<Capture[]> {
  await prober.prepare?.(rig);
  const failures = failuresOf(await rig.run(files)).map((it) => ({ ...it, places: ownPlaces(prober.placesOf(it)) }));
  const places = distinct(failures.flatMap((it) => it.places));
  const sources = await sourcesOf(prober, rig.session, places);
  if (sources.length === 0) return [];
  const failing = new Set(failures.flatMap(({ file }) => file ?? []));
  await prober.runProbed(rig, sources, failures.every(({ file }) => file) ? [...failing] : files);

  // The code under test could write to the log, so it is read like any outside data.
  const lines = ((await rig.session.read(rig.log)) ?? '').split('\n').slice(-MAX_RECORDS);
  const records = lines.flatMap((line) => parseJson(recordSchema, line) ?? []);
  return failures.flatMap(({ name, message, places: theirs }) => {
    const own = records.filter(({ test }) => test === '' || `${name}/`.startsWith(`${test}/`));
    const frames = theirs.flatMap((place) => frameAt(place, sources, own, rig.session.root)).slice(0, MAX_FRAMES);
    const [first] = frames;
    return first ? [{ test: name, error: cut(prober.errorOf(message, { ...first, column: 1 })), frames }] : [];
  });
}

/** Puts a program into the rig's folder that runs its namesake after a line of shell. */
export async function shim({ session, folder }: Rig, program: string, line: string): Promise<void> {
  const path = quote(`${folder}/${program}`);
  const head = quote(`#!/bin/sh\n${line}`);
  await session.execute(
    `real=$(command -v ${program}) && printf '%s\\nexec "%s" "$@"\\n' ${head} "$real" >${path} && chmod +x ${path}`,
  );
}

/** Insertions at one offset keep their order. */
export function withInsertions(source: string, insertions: readonly (readonly [number, string])[]): string {
  const sorted = insertions.toSorted(([a], [b]) => a - b);
  const pieces = sorted.map(([offset, added], index) => source.slice(sorted[index - 1]?.[0] ?? 0, offset) + added);
  return pieces.join('') + source.slice(sorted.at(-1)?.[0] ?? 0);
}

/** The node, and then each that encloses it. */
export function lineageOf(node: Node | null): Node[] {
  const lineage: Node[] = [];
  for (let it = node; it; it = it.parent) lineage.push(it);
  return lineage;
}

/** A test that failed by its subtests is left to them. */
function failuresOf({ tests }: TestRun): FailedTest[] {
  const failed = tests.flatMap(({ name, file, failure }) =>
    failure?.type === 'assertion' || failure?.type === 'runtime' ? [{ name, file, message: failure.message }] : [],
  );
  const parents = new Set(failed.map(({ name }) => posix.dirname(name)));
  return failed.filter(({ name }) => !parents.has(name)).slice(0, MAX_FAILURES);
}

function ownPlaces(places: readonly Place[]): Place[] {
  const normal = places.map((place) => ({ ...place, path: posix.normalize(place.path) }));
  return distinct(normal.filter(({ path }) => !/^(?:\/|\.\.\/|vendor\/)/.test(path))).slice(0, MAX_PLACES);
}

function distinct(places: readonly Place[]): Place[] {
  return places.filter((place, index) => places.findIndex((other) => isAt(other, place)) === index);
}

function isAt(a: Place, b: Place): boolean {
  return a.path === b.path && a.line === b.line && a.column === b.column;
}

async function sourcesOf(prober: Prober, session: Session, places: readonly Place[]): Promise<Probed<Statement>[]> {
  const sources: Probed<Statement>[] = [];
  for (const path of new Set(places.map((place) => place.path))) {
    const source = ((await session.read(`${session.root}/${path}`)) ?? '').replace(/^\uFEFF/, '');
    const sites = await withSyntaxTree(path, Buffer.from(source), (root) =>
      places.flatMap((place, id) => {
        const found = place.path === path ? prober.statementAt(root, place) : null;
        if (!found) return [];
        const variables = [...new Set(found.variables)].slice(0, MAX_VARIABLES);
        return [{ ...place, id, statement: { ...found, variables } }];
      }),
    );
    if (sites?.length) sources.push({ path, text: source, sites });
  }
  return sources;
}

function frameAt(
  place: Place,
  sources: readonly Probed<Statement>[],
  records: readonly ProbeRecord[],
  root: string,
): Capture['frames'] {
  const source = sources.find(({ path }) => path === place.path);
  const site = source?.sites.find((it) => isAt(it, place));
  const [record] = records
    .filter((it) => it.site === site?.id)
    .toSorted((a, b) => b.test.length - a.test.length || b.order - a.order);
  if (!source || !site || !record) return [];
  const code = cut(source.text.split('\n', place.line).at(-1) ?? '');
  const variables = record.variables.map(({ name, value }) => ({ name, value: portable(value, root) }));
  return [{ path: place.path, line: place.line, function: cut(site.statement.function), code, variables }];
}

function cut(line: string): string {
  return line.trim().slice(0, MAX_TEXT_CHARS).toWellFormed();
}
