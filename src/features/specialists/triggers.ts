import picomatch from 'picomatch';
import type { Kind } from '../../core/task/routes.ts';
import { onlyAnswers, routeOf } from '../../core/task/routes.ts';
import { labelsOf, type Subject, withoutAccents } from '../learning/text-index.ts';
import type { Page } from './types.ts';

const MAX_TEXT_CHARS = 20_000;
const WEIGHTS = { label: 3, title: 2, path: 2, body: 1 };
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const WORD = /[\p{L}\p{M}\p{N}]+(?:\+\+|#)?/gu;

interface TaskTraits extends Subject {
  readonly kind: Kind | null;
}

/** Returns a function that scores how well a page matches the task. Zero means no match. */
export function matchScorer({ kind, title, body, labels, paths }: TaskTraits): (page: Page) => number {
  const [inTitle, inBody, taskLabels] = [spaced(title), spaced(body), labelsOf(labels)];
  const changesCode = !onlyAnswers(kind) && routeOf(kind).evidence !== 'opens';
  return (page) => {
    const isOfKind = page.kinds.length === 0 ? changesCode : page.kinds.some((each) => each === kind);
    if (!isOfKind) return 0;
    if (page.words.length + page.labels.length + page.paths.length === 0) return 1;
    return (
      WEIGHTS.label * labelsOf(page.labels).intersection(taskLabels).size +
      WEIGHTS.title * page.words.filter((word) => hasPhrase(inTitle, word)).length +
      WEIGHTS.body * page.words.filter((word) => hasPhrase(inBody, word)).length +
      WEIGHTS.path * page.paths.filter((pattern) => paths.some(matcher(pattern))).length
    );
  };
}

/** Returns the words in lower case, each between spaces. In Chinese and Japanese, each character is a word. */
function spaced(text: string): string {
  const plain = withoutAccents(text.slice(0, MAX_TEXT_CHARS)).toLowerCase().replace(UNSPACED, ' $& ');
  return ` ${plain.match(WORD)?.join(' ') ?? ''} `;
}

/** Matches only whole words, or their plurals. */
function hasPhrase(text: string, trigger: string): boolean {
  const phrase = spaced(trigger).trim();
  return phrase !== '' && ['', 's', 'es'].some((ending) => text.includes(` ${phrase}${ending} `));
}

/** The pattern is a file, a folder or a glob. One without a slash matches in every folder. */
function matcher(pattern: string): (path: string) => boolean {
  const glob = pattern.replace(/^\.?\//, '').replace(/\/$/, '') || '**';
  const anywhere = pattern.includes('/') ? glob : `**/${glob}`;
  const matches = picomatch([anywhere, `${anywhere}/**`], { nocase: true, dot: true, nonegate: true });
  return (path) => matches(path);
}
