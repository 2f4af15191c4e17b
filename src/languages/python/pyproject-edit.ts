import { parsePyproject } from './pyproject.ts';
import { nameOf } from './requirements.ts';

/** Matches from `[project]` through its `name` line. A missing `dependencies` list is inserted after the match. */
const PROJECT_TABLE_UP_TO_NAME = /^\[project\][^[]{0,2000}?^name ?=.{1,300}(\r?\n)/m;
const MAX_DEPENDENCY_LISTS = 20;

/**
 * Edits the TOML as text, to keep its comments and layout. It tries each `dependencies` list and then a new one, and
 * returns the first edit that adds the packages to `[project]`, or null.
 */
export function addToPyproject(text: string, packages: readonly string[]): string | null {
  const { dependencies: before, dynamic } = parsePyproject(text).project;
  if (listsAnyOf(before, packages) || dynamic.includes('dependencies')) return null;
  const lists = [...text.matchAll(/^dependencies ?= ?\[(?=(\r?\n[ \t]*)?)/gm)].slice(0, MAX_DEPENDENCY_LISTS);
  const edits = lists.map(({ 0: opening, 1: lineStart, index }) => {
    const entries = packages.map((it) => (lineStart ? `${lineStart}"${it}",` : `"${it}", `)).join('');
    const rest = text.slice(index + opening.length);
    return text.slice(0, index) + opening + (rest.startsWith(']') ? entries.slice(0, -2) : entries) + rest;
  });
  const list = `dependencies = [${packages.map((it) => `"${it}"`).join(', ')}]`;
  edits.push(text.replace(PROJECT_TABLE_UP_TO_NAME, (head, ending) => `${head}${list}${ending}`));
  return edits.find((it) => parsePyproject(it).project.dependencies.length === before.length + packages.length) ?? null;
}

export function listsAnyOf(listed: readonly string[], packages: readonly string[]): boolean {
  return listed.some((line) => packages.some((it) => nameOf(it) === nameOf(line)));
}
