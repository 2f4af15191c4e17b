import type { ReviewComment } from '../../core/task/task.ts';
import { fencesOf, nodesOf, parseMarkdown } from '../../lib/markdown.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import { linesOf } from '../../workspace/trees.ts';

const BOM = Buffer.from('\ufeff');

/** The lines of a review comment's suggestion block, exactly as typed. Null when it has none. */
export function suggestionIn(comment: string): string[] | null {
  const markdown = parseMarkdown(comment);
  const quoted = nodesOf(markdown.tree, 'blockquote').flatMap((quote) => nodesOf(quote, 'code'));
  const fence = fencesOf(markdown).find(({ node }) => node.lang === 'suggestion' && !quoted.includes(node));
  return fence?.isClosed ? [...fence.lines] : null;
}

/** Applies suggestions by code, so that they arrive exactly. One that clashes with later work is left to the coder. */
export async function applySuggestions(
  mirror: Mirror,
  tree: string,
  remarks: readonly ReviewComment[],
): Promise<{ tree: string; applied: number[] }> {
  const { trees, history } = mirror;
  const result = { tree, applied: [] as number[] };
  // From the bottom up, so that each suggestion's line numbers still hold when its turn comes.
  const ordered = remarks.toSorted((a, b) => (b.lines?.from ?? 0) - (a.lines?.from ?? 0));
  const reviewed = new Map<string, { tree: string; firstTouched: Map<string, number> }>();
  for (const remark of ordered) {
    if (!remark.suggestion || !remark.lines || !(await history.has(remark.commit))) continue;
    const before = reviewed.get(remark.commit) ?? { tree: await trees.of(remark.commit), firstTouched: new Map() };
    if (remark.lines.to >= (before.firstTouched.get(remark.path) ?? Number.POSITIVE_INFINITY)) continue;
    const after = await splice(mirror, before.tree, remark.path, remark.lines, remark.suggestion);
    const merged = after && (await history.replay(before.tree, after, result.tree));
    if (!after || !merged || merged.conflicts.length > 0) continue;
    reviewed.set(remark.commit, { tree: after, firstTouched: before.firstTouched.set(remark.path, remark.lines.from) });
    result.tree = merged.tree;
    result.applied.push(remark.id);
  }
  return result;
}

async function splice(
  { trees }: Mirror,
  tree: string,
  path: string,
  { from, to }: { from: number; to: number },
  suggestion: readonly string[],
): Promise<string | null> {
  const [file] = await trees.changes(await trees.graft(tree, [{ path, after: null }]), tree);
  const content = await trees.content(file?.after ?? null);
  const bom = content.subarray(0, BOM.length).equals(BOM) ? BOM : Buffer.alloc(0);
  const lines = linesOf(content.subarray(bom.length));
  if (!file?.after || from < 1 || to > lines.length) return null;
  const ending = content.includes('\r\n') ? '\r\n' : '\n';
  const endsWithNewline = lines[to - 1]?.at(-1) === 0x0a;
  const text = suggestion.join(ending) + (endsWithNewline && suggestion.length > 0 ? ending : '');
  const blob = await trees.store(Buffer.concat([bom, ...lines.toSpliced(from - 1, to - from + 1, Buffer.from(text))]));
  return trees.graft(tree, [{ path, after: { mode: file.after.mode, blob } }]);
}
