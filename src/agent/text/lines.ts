import { cutPoint } from '../../lib/text.ts';

const MAX_SHOWN_LINE_LENGTH = 1_000;

export const toLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** The lines of a text, each with its ending. Joined, they are the text again. */
export function splitLines(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}

export function withoutEnding(line: string): string {
  return line.replace(/\r?\n$/, '');
}

export function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

/** The ending of the line at an offset, or of the line before if it has none. */
export function endingAt(text: string, offset: number): string {
  const next = text.indexOf('\n', offset);
  return text[(next === -1 ? text.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

/** The number, from 1, of the line at an offset. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Lines as the model is shown them: a number, a tab, the text. */
export function numbered(lines: readonly string[], firstNumber: number): string[] {
  return lines.map(withoutEnding).map((line, index) => {
    const shown =
      line.length > MAX_SHOWN_LINE_LENGTH
        ? `${line.slice(0, cutPoint(line, MAX_SHOWN_LINE_LENGTH, -1))} [line cut]`
        : line;
    return `${firstNumber + index}\t${shown}`;
  });
}
