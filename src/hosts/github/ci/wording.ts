// What the name and the text of a failed check say about the chance of repairing it. Both rules only save a task: a
// check that they let through and that no code can repair ends with the coder saying so.

/** Agreements, approvals, and rules for a pull request's title, labels or commit messages. */
const ABOUT_PROCESS = new RegExp(
  String.raw`\b(?:${[
    '(?:easy)?cla|dco|sign(?:ed)? ?off',
    'approvals?(?! test)|pullapprove|policy bot|code ?owners?|reviewers?|reviewable|required reviews?',
    'wip|do not merge|mergeable|merge (?:freeze|queue|protections?)',
    '(?:pr|pull request) (?:title|labels?)|required labels?|semantic (?:pr|pull request)|commitlint',
  ].join('|')})\b`,
);
const LINKS_AND_TAGS = /\[[^[\]]{0,200}\]\([^()]{0,2000}\)|<[^<>]{0,2000}>|https?:\/\/\S+/g;
/** The words with which a service says that something failed, without saying what. */
const STOCK_WORDS = new Set(
  `an and at be been by can cannot could did for has have in is it not of on one or some the there this to was were with your
  build builds built check checks ci commit deploy deployment job jobs pipeline run stage step task test tests workflow
  broken error errored errors fail failed failing fails failure failures problem something unsuccessful went wrong
  after code complete completed due ended exit exited finished hour hours min minute minutes sec second seconds status
  click detail details here information log logs more output please see view`.split(/\s+/),
);
const MIN_OWN_WORDS = 2;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
}

/** Whether a check of this name waits for something that no further commit can give it. */
export function needsPerson(name: string): boolean {
  return ABOUT_PROCESS.test(wordsOf(name).join(' '));
}

/** Whether the text says more than that the check failed, and where to read why. */
export function saysEnough(name: string, text: string): boolean {
  const words = new Set(wordsOf(text.replaceAll(LINKS_AND_TAGS, ' ')));
  return words.difference(STOCK_WORDS).difference(new Set(wordsOf(name))).size >= MIN_OWN_WORDS;
}
