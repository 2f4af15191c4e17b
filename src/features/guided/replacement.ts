import { restoreInvisible } from '../../agent/text/encoding.ts';
import { type Definition, qualifiedName } from '../../codemap/types.ts';
import type { Trees } from '../../workspace/trees.ts';
import { addImports, extractImports } from './imports.ts';
import { indentLike, linesIn, rewrite, splice } from './source-file.ts';
import { definitionsIn, type Suspect } from './suspects.ts';

const ANNOTATION = /^\s*(?:@|#\[)/;
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#)/;
const EXPORT = /^\s*(export (?:default )?)/;

/** Returns the tree in which the model's code replaces the suspect, or the reason why it cannot. */
export async function replace(
  trees: Trees,
  suspect: Suspect,
  code: string,
): Promise<{ tree: string } | { problem: string }> {
  const { file, definition } = suspect;
  const restored = restoreInvisible(code, file.text);
  if ('problem' in restored) return restored;
  const { body, imports } = await extractImports(file, restored.text);
  const spliced = splice(file.text, definition, withOmittedParts(linesIn(file.text, definition), definition, body));
  const text = await addImports(file.path, spliced, imports, definition.from);
  const written = await rewrite(trees, file, text);
  if ('problem' in written) return written;
  const problem = definitionProblem(suspect, await definitionsIn({ path: file.path, text }));
  return problem ? { problem } : written;
}

/** Restores what models often omit: the comment and annotations above, `export`, and a closing comma. */
function withOmittedParts(old: readonly string[], { from, line }: Definition, code: string): string[] {
  const rank = (text: string): number => (ANNOTATION.test(text) ? 1 : COMMENT.test(text) ? 0 : 2);
  const opening = rank(code.trimStart());
  const kept = old.findIndex((text, row) => row >= line - from || rank(text) >= opening);
  const lines = indentLike(old.slice(kept), code);

  const heading = old[line - from] ?? '';
  const lead = (text: string): string => text.replace(EXPORT, '').trim().split('(', 1)[0] ?? '';
  const at = lines.findIndex((text) => lead(text) === lead(heading));
  const exported = EXPORT.exec(heading)?.[1] ?? '';
  const restored = lines.map((text, row) =>
    row === at && !EXPORT.test(text) ? text.replace(/\S/, `${exported}$&`) : text,
  );
  const closer = /\}([,;])\s*$/.exec(old.at(-1) ?? '')?.[1] ?? '';
  const last = restored.pop() ?? '';
  // A helper goes above the function's comment, so that the comment stays with its function.
  const above = at > 0 && lines[at - 1]?.trim() === '' ? restored.splice(0, at) : [];
  return [...above, ...old.slice(0, kept), ...restored, last.endsWith('}') ? last + closer : last];
}

/** Rejects a missing or duplicate definition. Tests would miss a duplicate where the later one silently wins. */
function definitionProblem({ name, neighbours }: Suspect, after: readonly Definition[]): string | null {
  const [was, is] = [Map.groupBy(neighbours, qualifiedName), Map.groupBy(after, qualifiedName)];
  const growth = (each: string): number => (is.get(each)?.length ?? 0) - (was.get(each)?.length ?? 0);
  if (growth(name) < 0) return `It does not define ${name}.`;
  const doubled = was.keys().find((each) => growth(each) > 0);
  return doubled ? `It defines ${doubled} a second time.` : null;
}
