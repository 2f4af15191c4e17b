// A CMake file is a program that can skip a test in too many ways to list, so only the harmless edits are listed.
import type { TreeFiles } from '../../lib/files.ts';
import { quoted } from '../output.ts';
import type { DependencyChange } from '../project.ts';
import { changedPaths } from '../trees.ts';
import { BUILD } from './build.ts';
import { type Call, isList, readCalls, subjectOf } from './lists.ts';
import { naming } from './naming.ts';

const DECLARES = /^add_(?:executable|library|test)$/;
const ALWAYS_HARMLESS =
  /^(?:add_(?:executable|library|test|subdirectory)|target_(?:sources|link_libraries)|\w+_discover_tests|gtest_add_tests|enable_testing)$/;
const CONFIGURES = /^target_|^set_(?:target|tests)_properties$/;
const TAKES_A_LIST = /^(?:add_(?:executable|library)|target_(?:sources|link_libraries)|set|list|foreach)$/;
/** A file, a target or a test. Neither a flag nor one of CMake's keywords. */
const LIST_ITEM = /^(?=.*[a-z])(?:\$\{\w+\}|\w|\.)[\w./:+-]*$/;
const BRINGS_CODE = /^(?:find_package|fetchcontent_declare|externalproject_add|cpm(?:add|find)package)$/;

/** Tests, targets and sources may be added. Returns each file with the first call that does anything else. */
export async function harnessChanges(before: TreeFiles, after: TreeFiles): Promise<string[]> {
  const changes = changedPaths(
    before,
    after,
    (path) => path.startsWith(`${BUILD}/`) || /CTestCustom\.|\.cmake\.in$/.test(path),
  );
  for (const path of changedPaths(before, after, (it) => isList(it) && !changes.includes(it))) {
    const [old, current] = [await readCalls(before, path), await readCalls(after, path)];
    const call = old && current && firstOtherEdit(old, current);
    if (call !== undefined) changes.push(call ? `${path}: ${call.name}(${subjectOf(call).slice(0, 100)})` : path);
  }
  return changes;
}

function firstOtherEdit(old: readonly Call[], current: readonly Call[]): Call | undefined {
  const known = new Set(old.flatMap(({ name, words }) => [name, ...words]));
  const declared = new Set(current.filter(({ name }) => DECLARES.test(name)).map(subjectOf));
  const isNew = (subject: string): boolean => declared.has(subject) && !known.has(subject) && /^[\w.-]+$/.test(subject);
  const mayBeAdded = (call: Call): boolean => {
    if (CONFIGURES.test(call.name) && !ALWAYS_HARMLESS.test(call.name)) {
      const end = call.words.indexOf('PROPERTIES');
      return call.words.slice(0, Math.max(end, 1)).every(isNew);
    }
    return ALWAYS_HARMLESS.test(call.name) || (known.has(call.name) && addsTests(call));
  };
  const others: Call[] = [];
  let kept = 0;
  for (const call of current) {
    const next = old[kept];
    if (next && onlyExtends(next, call)) kept += 1;
    else if (!mayBeAdded(call)) others.push(call);
  }
  return old[kept] ?? others[0];
}

/** Whether it calls one of the project's own functions for adding a test. */
function addsTests({ name }: Call): boolean {
  return /test/.test(name) && !/^add_test$|_tests$|propert|skip|disable|exclude|ignore|fail/.test(name);
}

/** A list may gain items, and may lose sources that are not tests. */
function onlyExtends(old: Call, current: Call): boolean {
  if (old.name !== current.name || old.words[0] !== current.words[0]) return false;
  const isOpen = TAKES_A_LIST.test(old.name) || addsTests(old);
  const [had, has] = [new Set(old.words), new Set(current.words)];
  const before = old.words.filter((word) => !isOpen || has.has(word) || !naming.isSource(word));
  const after = current.words.filter((word) => !isOpen || had.has(word) || !LIST_ITEM.test(word));
  return before.length === after.length && before.every((word, index) => word === after[index]);
}

export async function dependencyChanges(before: TreeFiles, after: TreeFiles): Promise<DependencyChange[]> {
  const sources = async (files: TreeFiles, path: string): Promise<string[]> =>
    ((await readCalls(files, path)) ?? [])
      .filter(({ name }) => BRINGS_CODE.test(name))
      .map(({ name, words }) => `${name}(${words.join(' ')})`);
  const changes = [];
  for (const path of changedPaths(before, after, isList)) {
    const known = await sources(before, path);
    const added = (await sources(after, path)).filter((call) => !known.includes(call));
    changes.push(...added.map((call) => ({ path, text: `Adds or changes ${quoted(call)}.` })));
  }
  return changes;
}
