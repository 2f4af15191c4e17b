import type { Service, Settings } from '../core/task/settings.ts';
import { CURLY_QUOTES } from './yaml.ts';

/** Wildcards are limited, because each one multiplies the worst-case time of the glob's regular expression. */
const MAX_STARS = 4;
const MAX_GLOBSTARS = 3;
const COMMAND_KEYS = ['setup', 'before_test', 'build', 'test', 'test_one', 'lint', 'typecheck'] as const;
const UNUSED_KEYS = {
  postgres: ['root_password', 'replica_set'],
  mysql: ['replica_set'],
  redis: ['user', 'root_password', 'databases', 'replica_set'],
  mongodb: ['root_password'],
} as const;
const TEMPLATE_FIELDS = ['title', 'lower_title', 'summary', 'type', 'scope', 'issue', 'refs', 'author'];
/** Joiners are left out, since emoji and some scripts need them. */
const INVISIBLE = /(?![\u200C\u200D])[\p{Cf}\p{Cc}]/u;
const BRACES = /\{[^{}]*\}/g;

type Validator = (value: string) => string | null;
type Field = readonly [path: (string | number)[], value: string | null, ...checks: Validator[]];

/**
 * Finds values in an `agent.yml` that are well-formed but surely mistakes. These rules are not part of
 * `settingsSchema`, which must still parse whatever a task has stored.
 */
export function checkSettings(settings: Omit<Settings, 'models'>): { path: (string | number)[]; message: string }[] {
  const fields: Field[] = [
    [['label'], settings.label, checkInvisible],
    [['base'], settings.base, checkInvisible, checkBranchName],
    [['branch_prefix'], settings.branch_prefix, checkInvisible, checkBranchPrefix],
    [['commit_template'], settings.commit_template, checkTemplate],
    [['format'], settings.format, checkCommand],
    ...commandFields([], settings),
    ...settings.projects.flatMap((project, index): Field[] => [
      [['projects', index, 'path'], project.path, checkInvisible, checkPath],
      ...commandFields(['projects', index], project),
    ]),
    ...settings.allowed_users.map((user, index): Field => [['allowed_users', index], user, checkLogin]),
    ...(['scope', 'protected_paths'] as const).flatMap((key) =>
      settings[key].map(
        (glob, index): Field => [[key, index], glob, checkInvisible, checkPath, checkGlob, checkWildcards],
      ),
    ),
  ];
  return fields.flatMap(([path, value, ...checks]) => {
    const message = value !== null && checks.map((check) => check(value)).find(Boolean);
    return message ? [{ path, message }] : [];
  });
}

function commandFields(
  at: Field[0],
  commands: Pick<Settings, Exclude<keyof Settings['projects'][number], 'path'>>,
): Field[] {
  return [
    ...COMMAND_KEYS.map((key): Field => [[...at, key], commands[key], checkCommand]),
    [[...at, 'test_report'], commands.test_report, checkInvisible, checkPath],
    ...(commands.services ?? []).flatMap((service, index) => serviceFields([...at, 'services', index], service)),
  ];
}

function serviceFields(at: Field[0], service: Service): Field[] {
  if (!service.use) return (['run', 'ready'] as const).map((key) => [[...at, key], service[key], checkCommand]);
  const noEffect: Validator = () => `has no effect on \`${service.use}\`; remove it`;
  return [
    [[...at, 'init'], service.init, checkCommand],
    ...UNUSED_KEYS[service.use].map((key): Field => [[...at, key], service[key]?.toString() || null, noEffect]),
  ];
}

function checkInvisible(value: string): string | null {
  const code = INVISIBLE.exec(value)?.[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return code ? `contains U+${code}, a line break or another invisible character; type the value again` : null;
}

function checkCommand(line: string): string | null {
  const unquoted = line.replace(/'[^']*'|"[^"]*"|(?:^|\s)#.*/g, '_');
  return /[\s=][“”„‘’]/.test(unquoted) ? CURLY_QUOTES : null;
}

function checkPath(path: string): string | null {
  if (/^[“”„‘’]|[“”‘’]$/.test(path)) return CURLY_QUOTES;
  if (/^["'`]|["'`]$/.test(path)) return 'has a quote or a backtick as part of the path; remove it';
  if (/\\(?![[\](){}!+@])/.test(path)) return 'contains a backslash; separate folders with `/`';
  if (/^(~|\$[A-Z_]+|%\w+%|[A-Za-z]+:)\/|\$\{|\/\/|(^|\/)\.\.(\/|$)|\/\.\//.test(path)) {
    return 'must be a path from the root of the repository, with no `~`, variable, `..` or `//`';
  }
  return null;
}

function checkGlob(glob: string): string | null {
  const outsideBraces = glob.replace(/\\./g, '_').replace(BRACES, '_').replace(BRACES, '_');
  if (/^!(?!\()/.test(glob)) return 'cannot exclude with `!`; list the paths that are meant';
  if (/^\^|\$$|\)\+|[+*]\(/.test(glob)) return 'must be a glob such as `db/**/*.sql`, not a regular expression';
  if (/[{}]/.test(outsideBraces)) return 'has a brace that is not closed; put the whole pattern in straight quotes';
  if (/[,;]|\/\s|\s\/|\s\*[.*]/.test(outsideBraces)) {
    return 'contains several paths or a stray space; give each path an entry of its own';
  }
  return /[{,]\s|\s[,}]/.test(glob) ? 'has a space beside a choice in its braces; remove it' : null;
}

function checkWildcards(glob: string): string | null {
  const isTooMany = glob.split(',').some((piece) => {
    const parts = piece.split('/');
    const stars = parts.flatMap((part) => (part === '**' ? [] : (part.match(/\*+/g) ?? [])));
    return stars.length > MAX_STARS || parts.filter((part) => part === '**').length > MAX_GLOBSTARS;
  });
  return isTooMany ? `has too many wildcards; use at most ${MAX_STARS} of \`*\` and ${MAX_GLOBSTARS} of \`**\`` : null;
}

function checkLogin(name: string): string | null {
  return /^@?[\w.-]+(\[bot\])?$/.test(name) ? null : 'must name one GitHub account, such as `octocat`';
}

function checkTemplate(text: string): string | null {
  const isKnown = [...text.matchAll(/\{(\w+)\}/g)].every(([, name = '']) => TEMPLATE_FIELDS.includes(name));
  return isKnown ? null : `has an unknown field; use ${TEMPLATE_FIELDS.map((name) => `\`{${name}}\``).join(', ')}`;
}

function checkBranchPrefix(prefix: string): string | null {
  return checkBranchName(`${prefix}issue-1`) && 'cannot start the name of a git branch; use something like `agent/`';
}

function checkBranchName(name: string): string | null {
  return isBranchName(name) ? null : 'must be the name of a git branch, such as `main`';
}

/** The rules of `git check-ref-format --branch`. */
export function isBranchName(name: string): boolean {
  return (
    !/^-|^refs\/|[\p{Cc}\s~^:?*[\\]|\.\.|@\{|\.$/u.test(name) &&
    name.split('/').every((part) => part !== '' && !part.startsWith('.') && !part.endsWith('.lock'))
  );
}
