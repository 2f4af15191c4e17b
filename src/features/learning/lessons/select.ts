import { posix } from 'node:path';
import { GitError } from '../../../workspace/git.ts';
import type { PastScope, RecallContext } from '../context.ts';
import type { RecalledLesson } from '../recall-types.ts';
import { type Subject, type Vector, vectorOf } from '../text-index.ts';
import { isRule, pathTerms, type StoredLesson, termsIn } from './lesson.ts';
import { Lessons } from './queries.ts';
import { mayBeStale, recheck } from './recheck.ts';

const MAX_LESSONS = 3;
const MAX_CANDIDATES = 10;
/** Each recheck costs the task a model call. */
const MAX_RECHECKS = 3;
/** A lesson applies if it shares one file with the task, or any two words, folders or labels. */
const MIN_SHARED = 2;
const PATH_WEIGHT = 3;
const PATH_LIKE = /[\p{L}\p{N}_@./-]+/gu;

/** Returns the rules that apply, then the best lessons. The word limit trims this list from its end. */
export async function selectLessons(
  context: RecallContext,
  past: PastScope,
  subject: Subject,
): Promise<RecalledLesson[]> {
  const terms: Vector = new Map([
    ...[...vectorOf(subject).keys()].map((term) => [term, 1] as const),
    ...pathTerms(subject.paths).map((term) => [term, PATH_WEIGHT] as const),
  ]);
  const lessons = new Lessons(past);
  const rules = await lessons.rules(past.before);
  const found = await lessons.search({ terms, atLeast: MIN_SHARED, before: past.before, limit: MAX_CANDIDATES });
  const paths = context.files.entries.map(({ path }) => path);
  const chosen = [...applicableRules(rules, paths, subject), ...(await stillTrue(found, context))];
  return chosen.map((lesson) => ({ id: lesson.id, text: lesson.text, isRule: isRule(lesson) }));
}

/**
 * A rule that names a file or folder applies to tasks that touch it or share a word with the rule, and is listed first.
 * Any other rule applies to every task.
 */
function applicableRules(rules: readonly StoredLesson[], paths: readonly string[], subject: Subject): StoredLesson[] {
  if (rules.length === 0) return [];
  const [existing, touched] = [pathNames(paths), pathNames(subject.paths)];
  const words = termsIn(`${subject.title}\n${subject.body}`);
  const specific: StoredLesson[] = [];
  const general: StoredLesson[] = [];
  for (const rule of rules) {
    const named = namesIn(rule.text).intersection(existing);
    if (named.size === 0) general.push(rule);
    else if (!named.isDisjointFrom(touched) || !termsIn(rule.text).isDisjointFrom(words)) specific.push(rule);
  }
  return [...specific, ...general];
}

/** Returns every way to refer to the files: by path, by base name, or by a parent folder. */
function pathNames(paths: readonly string[]): Set<string> {
  const names = new Set<string>();
  for (const path of paths.map((each) => each.toLowerCase())) {
    names.add(posix.basename(path));
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) names.add(path.slice(0, end));
  }
  return names;
}

/** A path must contain a slash or a dot: "test" is a word, and `test/` is a folder. */
function namesIn(text: string): Set<string> {
  const runs = text.toLowerCase().replaceAll('\\', '/').match(PATH_LIKE) ?? [];
  const names = runs.map((run) => run.replace(/\.{1,3}$/, '')).filter((run) => /[./]/.test(run));
  return new Set(names.map((name) => name.replace(/^\.?\/|\/$/g, '')));
}

async function stillTrue(candidates: readonly StoredLesson[], context: RecallContext): Promise<StoredLesson[]> {
  const valid: StoredLesson[] = [];
  let rechecks = 0;
  for (const lesson of candidates) {
    if (valid.length === MAX_LESSONS) break;
    try {
      const isFresh = !(await mayBeStale(lesson, context));
      if (isFresh || (rechecks++ < MAX_RECHECKS && (await recheck(lesson, context)))) valid.push(lesson);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      context.warn(`The files of lesson ${lesson.id} could not be read, so it was left out. ${error.message}`);
    }
  }
  return valid;
}
