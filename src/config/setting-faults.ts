import type { Settings } from '../core/task/settings.ts';
import { CURLY_QUOTES } from './yaml-syntax.ts';

/** A glob becomes a regular expression, whose time grows by a power with each wildcard. */
const MAX_STARS = 4;
const MAX_GLOBSTARS = 3;
const COMMAND_KEYS = ['setup', 'build', 'test', 'test_one', 'lint', 'typecheck'] as const;
const TEMPLATE_FIELDS = ['title', 'lower_title', 'summary', 'type', 'scope', 'issue', 'refs', 'author'];
/** Joiners are left out, since emoji and some scripts need them. */
const INVISIBLE = /(?![\u200C\u200D])[\p{Cf}\p{Cc}]/u;
const BRACES = /\{[^{}]*\}/g;

type Check = (value: string) => string | null;
type Field = readonly [path: (string | number)[], value: string | null, ...checks: Check[]];

/**
 * The values of an `agent.yml` that cannot mean what they say. These rules are not part of `settingsSchema`, which
 * must go on reading whatever a task has stored.
 */
export function settingFaults(settings: Omit<Settings, 'models'>): { path: (string | number)[]; message: string }[] {
  const fields: Field[] = [
    [['label'], settings.label, invisible],
    [['base'], settings.base, invisible, branchName],
    [['branch_prefix'], settings.branch_prefix, invisible, branchPrefix],
    [['commit_template'], settings.commit_template, template],
    [['format'], settings.format, command],
    ...commandFields([], settings),
    ...settings.projects.flatMap((project, index): Field[] => [
      [['projects', index, 'path'], project.path, invisible, repositoryPath],
      ...commandFields(['projects', index], project),
    ]),
    ...settings.allowed_users.map((user, index): Field => [['allowed_users', index], user, login]),
    ...(['scope', 'protected_paths'] as const).flatMap((key) =>
      settings[key].map((glob, index): Field => [[key, index], glob, invisible, repositoryPath, pattern, wildcards]),
    ),
  ];
  return fields.flatMap(([path, value, ...checks]) => {
    const message = value !== null && checks.map((check) => check(value)).find(Boolean);
    return message ? [{ path, message }] : [];
  });
}

function commandFields(at: Field[0], leased: Omit<Settings['projects'][number], 'path'>): Field[] {
  return [
    ...COMMAND_KEYS.map((key): Field => [[...at, key], leased[key], command]),
    [[...at, 'test_report'], leased.test_report, invisible, repositoryPath],
    ...leased.services.flatMap((service, index) =>
      (['run', 'ready'] as const).map((key): Field => [[...at, 'services', index, key], service[key], command]),
    ),
  ];
}

function invisible(value: string): string | null {
  const code = INVISIBLE.exec(value)?.[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return code ? `holds U+${code}, a line break or another character that cannot be seen; type the value again` : null;
}

function command(line: string): string | null {
  const unquoted = line.replace(/'[^']*'|"[^"]*"|(?:^|\s)#.*/g, '_');
  return /[\s=][“”„‘’]/.test(unquoted) ? CURLY_QUOTES : null;
}

function repositoryPath(path: string): string | null {
  if (/^[“”„‘’]|[“”‘’]$/.test(path)) return CURLY_QUOTES;
  if (/^["'`]|["'`]$/.test(path)) return 'has a quote or a backtick as part of the path; remove it';
  if (/\\(?![[\](){}!+@])/.test(path)) return 'holds a backslash; separate folders with `/`';
  if (/^(~|\$[A-Z_]+|%\w+%|[A-Za-z]+:)\/|\$\{|\/\/|(^|\/)\.\.(\/|$)|\/\.\//.test(path)) {
    return 'must be a path from the root of the repository, with no `~`, variable, `..` or `//`';
  }
  return null;
}

function pattern(glob: string): string | null {
  const outside = glob.replace(/\\./g, '_').replace(BRACES, '_').replace(BRACES, '_');
  if (/^!(?!\()/.test(glob)) return 'cannot exclude with `!`; list the paths that are meant';
  if (/^\^|\$$|\)\+|[+*]\(/.test(glob)) return 'must be a glob such as `db/**/*.sql`, not a regular expression';
  if (/[{}]/.test(outside)) return 'has a brace that is not closed; put the whole pattern in straight quotes';
  if (/[,;]|\/\s|\s\/|\s\*[.*]/.test(outside)) {
    return 'holds several paths or a stray space; give each path an entry of its own';
  }
  return /[{,]\s|\s[,}]/.test(glob) ? 'has a space beside a choice in its braces; remove it' : null;
}

function wildcards(glob: string): string | null {
  const isTooMany = glob.split(',').some((piece) => {
    const parts = piece.split('/');
    const stars = parts.flatMap((part) => (part === '**' ? [] : (part.match(/\*+/g) ?? [])));
    return stars.length > MAX_STARS || parts.filter((part) => part === '**').length > MAX_GLOBSTARS;
  });
  return isTooMany ? `has too many wildcards; use at most ${MAX_STARS} of \`*\` and ${MAX_GLOBSTARS} of \`**\`` : null;
}

function login(name: string): string | null {
  return /^@?[\w.-]+(\[bot\])?$/.test(name) ? null : 'must name one GitHub account, such as `octocat`';
}

function template(text: string): string | null {
  const isKnown = [...text.matchAll(/\{(\w+)\}/g)].every(([, name = '']) => TEMPLATE_FIELDS.includes(name));
  return isKnown ? null : `has an unknown field; use ${TEMPLATE_FIELDS.map((name) => `\`{${name}}\``).join(', ')}`;
}

function branchPrefix(prefix: string): string | null {
  return branchName(`${prefix}issue-1`) && 'cannot start the name of a git branch; use something like `agent/`';
}

/** The rules of `git check-ref-format --branch`. */
function branchName(name: string): string | null {
  const isValid =
    !/^-|^refs\/|[\p{Cc}\s~^:?*[\\]|\.\.|@\{|\.$/u.test(name) &&
    name.split('/').every((part) => part !== '' && !part.startsWith('.') && !part.endsWith('.lock'));
  return isValid ? null : 'must be the name of a git branch, such as `main`';
}
