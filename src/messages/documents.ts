import { officeFormatOf, type ReadBack } from '../core/task/document.ts';
import { count, paragraphs, shortSha } from '../lib/format.ts';
import { bullets, code } from './inert.ts';

const SECTIONS = { docx: 'heading', xlsx: 'sheet', pptx: 'slide' };

/** That a file opens says nothing of whether it is right, or of how it looks. */
export function describeReadBack({ files, isAlone }: ReadBack, head: string): string | null {
  if (files.length === 0) return null;
  const listed = files.map(({ path, sections, words, replaces }) => {
    const contents = `${count(sections, SECTIONS[officeFormatOf(path) ?? 'docx'])}, ${count(words, 'word')}`;
    const replaced = replaces ? ' It replaces the earlier file as a whole, with any images, formulas and styling.' : '';
    return `${code(path)}: ${contents}.${replaced}`;
  });
  return paragraphs(
    `**The document opens again:** Redgreen read it back from ${shortSha(head)}.\n${bullets(listed)}`,
    `The gates are shown its text, and not its layout.${isAlone ? ' No code changes, so no tests were run.' : ''}`,
  );
}
