import { posix } from 'node:path';
import type { Vector } from '../../../store/text-index.ts';
import { GitError } from '../../../workspace/git.ts';
import type { RecallContext } from '../context.ts';
import type { RecalledLesson } from '../recall-types.ts';
import type { PastScope } from '../related.ts';
import { type Subject, vectorOf } from '../text-index.ts';
import { isRule, pathTerms, type StoredLesson, termsIn } from './lesson.ts';
import { isInDoubt, recheck } from './recheck.ts';

const LESSONS = 3;
const CANDIDATES = 10;
/** Each one costs the task a model call. */
const MAX_RECHECKS = 3;
/** One shared file makes a lesson apply. Of words, folders and labels it takes two. */
const MIN_SHARED = 2;
const PATH_WEIGHT = 3;
const PATH_LIKE = /[\p{L}\p{N}_@./-]+/gu;

/** The writers' rules that apply and then the best lessons, which is the order in which they are kept. */
export async function selectLessons(
  scene: RecallContext,
  past: PastScope,
  subject: Subject,
): Promise<RecalledLesson[]> {
  const { store, files, warn } = scene;
  const { repositoryId, before } = past;
  const terms: Vector = new Map([
    ...[...vectorOf(subject).keys()].map((term) => [term, 1] as const),
    ...pathTerms(subject.paths).map((term) => [term, PATH_WEIGHT] as const),
  ]);
  const rules = await store.lessons.rules(repositoryId, before, warn);
  const found = await store.lessons.search(
    repositoryId,
    { terms, atLeast: MIN_SHARED, before, limit: CANDIDATES },
    warn,
  );
  const paths = files.entries.map(({ path }) => path);
  const chosen = [...applicable(rules, paths, subject), ...(await thoseThatHold(found, scene))];
  return chosen.map((lesson) => ({ id: lesson.id, text: lesson.text, isRule: isRule(lesson) }));
}

/** A rule that names a file or a folder applies to work there, or on what it speaks of. Any other applies everywhere. */
function applicable(rules: readonly StoredLesson[], paths: readonly string[], subject: Subject): StoredLesson[] {
  if (rules.length === 0) return [];
  const [places, touched] = [placesOf(paths), placesOf(subject.paths)];
  const words = termsIn(`${subject.title}\n${subject.body}`);
  const specific: StoredLesson[] = [];
  const general: StoredLesson[] = [];
  for (const rule of rules) {
    const named = namesIn(rule.text).intersection(places);
    if (named.size === 0) general.push(rule);
    else if (!named.isDisjointFrom(touched) || !termsIn(rule.text).isDisjointFrom(words)) specific.push(rule);
  }
  return [...specific, ...general];
}

/** Every way to name the files: by path, by name, or by a folder above. */
function placesOf(paths: readonly string[]): Set<string> {
  const places = new Set<string>();
  for (const path of paths.map((each) => each.toLowerCase())) {
    places.add(posix.basename(path));
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) places.add(path.slice(0, end));
  }
  return places;
}

/** It takes a slash or a dot to name a place: "test" is a word, and `test/` is a folder. */
function namesIn(text: string): Set<string> {
  const runs = text.toLowerCase().replaceAll('\\', '/').match(PATH_LIKE) ?? [];
  const names = runs.map((run) => run.replace(/\.{1,3}$/, '')).filter((run) => /[./]/.test(run));
  return new Set(names.map((name) => name.replace(/^\.?\/|\/$/g, '')));
}

async function thoseThatHold(candidates: readonly StoredLesson[], scene: RecallContext): Promise<StoredLesson[]> {
  const held: StoredLesson[] = [];
  let rechecks = 0;
  for (const lesson of candidates) {
    if (held.length === LESSONS) break;
    try {
      const isSure = !(await isInDoubt(lesson, scene));
      if (isSure || (rechecks++ < MAX_RECHECKS && (await recheck(lesson, scene)))) held.push(lesson);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      scene.warn(`The files of lesson ${lesson.id} could not be read, so it was left out. ${error.message}`);
    }
  }
  return held;
}
