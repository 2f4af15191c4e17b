import type { FrozenTests } from '../core/task/evidence.ts';
import { paragraphs, shortSha } from '../lib/format.ts';
import { hasMask } from '../lib/redact.ts';
import { code, folded, wholePatch } from './safe-markdown.ts';

const MAX_NAMED_FILES = 3;

/** Offers the test of a task that failed, so that a person can go on from it. A patch is shown whole or not at all. */
export function offerFailingTest({ base, files }: FrozenTests, patch: string, room: number): string {
  const paths = files.slice(0, MAX_NAMED_FILES).map(({ path }) => code(path));
  const wrote = `Redgreen wrote a test in ${paths.join(', ')} that fails on ${shortSha(base)}.`;
  // A comment cannot carry a carriage return, so git is told to overlook that the files have them.
  const text = patch.replaceAll('\r\n', '\n');
  const command = text === patch ? 'git apply' : 'git apply --ignore-whitespace';
  const block = hasMask(text) ? null : wholePatch(text);
  if (!block) return `${wrote} It is not shown, since it holds a possible secret or a character that cannot be shown.`;
  if (Buffer.byteLength(block) > room) return `${wrote} It is too long to show here.`;
  return paragraphs(
    `${wrote} To use it, save this patch as \`test.patch\` and run \`${command} test.patch\`.`,
    folded('The failing test', block),
  );
}
