import { findGrammar } from '../languages/index.ts';
import { matchQueries, type Node, parseWith, type QueryMatch } from '../languages/syntax-tree.ts';
import { type Definition, KINDS } from './types.ts';

const MAX_NAME_LENGTH = 120;
const MAX_PREAMBLE_LINES = 100;
const NAME = /[\p{L}\p{N}_$#-]+/gu;
/** Parts of `module.exports.parse` or `Model.prototype.save` that name nothing. */
const FILLERS = new Set(['module', 'exports', 'prototype', 'this', 'self']);
/** A comment, decorator or attribute, which belongs to the definition below it. */
const PREAMBLE = /^\s*(?:\/\/|\/\*|\*|#|@)/;

export interface Outline {
  /** In the order of the file, so that an outer one comes before those inside it. */
  readonly definitions: readonly Definition[];
  /** As the file writes them. A member that may itself be a module follows its module after a slash. */
  readonly imports: readonly string[];
  /** The names that are called, constructed or inherited from. */
  readonly calls: readonly { readonly name: string; readonly line: number }[];
}

/** A match's nodes, by the names that the query gives them. */
type CapturedNodes = Partial<Record<string, Node>>;

/** Returns null for a file that can only be read as text. The valid parts of a file with syntax errors still count. */
export async function outlineOf(path: string, text: string): Promise<Outline | null> {
  const grammar = findGrammar(path);
  if (!grammar) return null;
  return parseWith(grammar, Buffer.from(text), (root) => read(matchQueries(grammar, root), text.split('\n')));
}

function read(matches: readonly QueryMatch[], lines: readonly string[]): Outline {
  const all = matches.map(
    ({ captures }): CapturedNodes => Object.fromEntries(captures.map(({ name, node }) => [name, node])),
  );
  const imports = all.flatMap(({ import: from, member }) =>
    from ? from.text + (member ? `/${member.text}` : '') : [],
  );
  const calls = all.flatMap(({ call }) => (call ? { name: call.text, line: call.startPosition.row + 1 } : []));
  // `const a = function b() {}` matches as a value and twice as a function. The first function counts.
  const matchesByEnd = Map.groupBy(
    all.flatMap((parts) => define(parts, lines) ?? []),
    ({ end }) => end,
  );
  const definitions = [...matchesByEnd.values()].flatMap(
    (found) => (found.find(({ definition }) => definition.kind !== 'value') ?? found[0])?.definition ?? [],
  );
  return { definitions: withOwners(definitions), imports: [...new Set(imports)], calls };
}

/**
 * `end` identifies the matches of one definition. It includes the start, since a Python class ends with its last
 * method.
 */
function define(parts: CapturedNodes, lines: readonly string[]): { definition: Definition; end: string } | null {
  const kind = KINDS.find((each) => parts[each]);
  const node = kind && parts[kind];
  if (!node || !parts.name) return null;
  const nameParts = [parts.owner, parts.name].flatMap((part) => part?.text.split(/[<[]/, 1)[0]?.match(NAME) ?? []);
  const [name, owner = null] = nameParts.filter((part) => nameParts.length === 1 || !FILLERS.has(part)).reverse();
  if (!name || name.length > MAX_NAME_LENGTH) return null;

  const start = node.startPosition.row + 1;
  // Some projects leave an empty line between a documentation comment and its definition.
  const isSetApart = lines[start - 2]?.trim() === '' && lines[start - 3]?.trim() === '*/';
  let from = isSetApart ? start - 1 : start;
  while (start - from < MAX_PREAMBLE_LINES && PREAMBLE.test(lines[from - 2] ?? '')) from -= 1;
  const definition = { name, owner, kind, line: parts.name.startPosition.row + 1, from, to: node.endPosition.row + 1 };
  return { definition, end: `${node.endIndex} ${start}` };
}

function withOwners(definitions: Definition[]): Definition[] {
  const enclosing: Definition[] = [];
  let previousLine = 0;
  return definitions
    .sort((a, b) => a.line - b.line || b.to - a.to)
    .map((definition) => {
      while ((enclosing.at(-1)?.to ?? Number.POSITIVE_INFINITY) < definition.to) enclosing.pop();
      const outer = enclosing.at(-1);
      // Start after the previous definition's name, whose line may look like a comment above this definition.
      const from = Math.min(Math.max(definition.from, previousLine + 1), definition.line);
      enclosing.push(definition);
      previousLine = definition.line;
      return { ...definition, from, owner: definition.owner ?? outer?.name ?? null };
    });
}
