export interface DiffPart {
  readonly text: string;
  readonly paths: readonly string[];
}

/** Packs the diffs of files into parts of at most `size` characters. A larger file is cut between lines. */
export function packDiffs(
  diffs: readonly { readonly path: string; readonly text: string }[],
  size: number,
): DiffPart[] {
  const parts: { text: string; paths: string[] }[] = [];
  for (const { path, text } of diffs) {
    for (const piece of pieces(text, size, `(${path} goes on)\n`)) {
      const last = parts.at(-1);
      if (last && last.text.length + piece.length <= size) {
        last.text += piece;
        last.paths.push(path);
      } else {
        parts.push({ text: piece, paths: [path] });
      }
    }
  }
  return parts;
}

function* pieces(text: string, size: number, heading: string): Iterable<string> {
  const carried = heading.length < size / 2 ? heading : '';
  for (let start = 0; start < text.length; ) {
    const prefix = start === 0 ? '' : carried;
    const limit = start + size - prefix.length;
    const lineEnd = text.lastIndexOf('\n', limit - 1) + 1;
    // Only a line that is longer than a part is cut within, and never inside a surrogate pair.
    const hardEnd = (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
    const end = limit >= text.length ? text.length : lineEnd > start ? lineEnd : hardEnd;
    yield prefix + text.slice(start, end);
    start = end;
  }
}

/** Puts each line's number in the changed file before it, since a finding needs one and models count badly. */
export function numberLines(diff: string): string {
  let line = 0;
  const numbered = diff.split('\n').map((text) => {
    const start = /^@@ -[\d,]+ \+(\d+)/.exec(text)?.[1];
    if (start || text.startsWith('diff ')) line = Number(start ?? 0);
    return line > 0 && /^[ +]/.test(text) ? `${line++} ${text}` : text;
  });
  return numbered.join('\n');
}
