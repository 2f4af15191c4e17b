import { posix } from 'node:path';

const MAX_FILES = 50;
const NAME = /^([A-Za-z\d][\w.-]{0,200}) {0,9}(?:\[([^\]]{0,500})\])? {0,9}(?:$|[<>=!~;@(])/;
const ARCHIVE = /\.(?:whl|zip|tgz|tar(?:\.\w{2,4})?)$/i;
export const INCLUDE = /^(-r|--requirement|-c|--constraint)[ =]{0,9}(\S+)$/;

/** The distribution that a requirement asks for, in its normal form. Null for a path, a bare URL or an option. */
export function nameOf(requirement: string): string | null {
  const name = NAME.exec(requirement.trim())?.[1];
  return name && !ARCHIVE.test(name) ? normalName(name) : null;
}

export function extrasOf(requirement: string): string[] {
  return NAME.exec(requirement.trim())?.[2]?.split(',').map(normalName) ?? [];
}

export function normalName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[-_.]+/g, '-');
}

/** Whether pip can only look for it in an index. Anything else is built from source, which runs its code. */
export function isFromIndex(requirement: string): boolean {
  const [wanted = ''] = requirement.split(';');
  return nameOf(requirement) !== null && !/[@/]/.test(wanted) && !/\s-/.test(requirement);
}

/** Whether it names a folder in the checkout, with nothing after it but extras. */
export function isFolder(requirement: string): boolean {
  return /^\.(?:\/[^;[]*)?(?:\[.*\])?$/.test(requirement) && !ARCHIVE.test(requirement);
}

/** Takes away `-e`, and the address that PDM writes for the project's own folder. */
export function withoutEditable(line: string): string {
  return line
    .replace(/^(?:-e|--editable)[ =]*/, '')
    .replace(/^(?:\S+ ?@ ?)?file:\/\/\/\$\{PROJECT_ROOT\}([^#]*).*/, '.$1');
}

/** The logical lines of a requirements file, without comments and hashes. */
export function requirementLines(text: string): string[] {
  const lines = text.replace(/\\\r?\n/g, ' ').split('\n');
  return lines.map((line) => line.split(/(?:^|\s)(?:#|--hash\b)/, 1)[0]?.trim() ?? '').filter(Boolean);
}

/** The lines of these files and of those that they include, by path. A file of constraints has none. */
export async function readRequirementFiles(
  paths: readonly string[],
  read: (path: string) => Promise<string>,
): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>();
  const queue = paths.map((path) => ({ path, isConstraint: false }));
  for (const { path, isConstraint } of queue) {
    if (found.has(path) || found.size >= MAX_FILES) continue;
    const lines = requirementLines(await read(path));
    found.set(path, isConstraint ? [] : lines.filter((line) => !INCLUDE.test(line)));
    for (const [, option = '', other] of lines.map((line) => INCLUDE.exec(line) ?? [])) {
      if (other) queue.push({ path: posix.join(posix.dirname(path), other), isConstraint: /^--?c/.test(option) });
    }
  }
  return found;
}
