import { splitLines } from '../../agent/text/lines.ts';
import type { Issue } from '../../codemap/issue.ts';
import { grammarOf } from '../../codemap/languages.ts';
import { type Node, withSyntaxTree } from '../../codemap/parse.ts';
import { createSplitter, wordsOf } from '../../codemap/terms.ts';
import { addImports, liftImports } from './imports.ts';
import type { SourceFile } from './source-file.ts';
import { indentLike, type Lines, linesIn, splice } from './splice.ts';

const HOLDERS = [
  'call_expression',
  'function_definition',
  'function_declaration',
  'function_item',
  'method_declaration',
];
/** A test beside one of these would run once for each row of its table. */
const LOOP = /^for(?:_in)?_statement$/;
const GROUP = /^(?:class_definition|class_declaration|mod_item|expression_statement)$/;
const METHOD = /^[ \t]*(?:async )?def \w+\(\s*self\b/m;

/** An existing test, after which the new one goes. */
export interface TestSite extends Lines {
  /** The first lines of the groups or classes around it, outermost first. */
  readonly headings: readonly number[];
  /** Where the file's imports and set-up end. */
  readonly openingEnd: number;
}

/** The test that reads most like the issue. Null for a file in which none can be told. */
export async function findTestSite({ path, text }: SourceFile, { terms }: Issue): Promise<TestSite | null> {
  const split = createSplitter();
  const likeness = (passage: string): number =>
    new Set(wordsOf(passage).flatMap(split)).values().reduce((sum, key) => sum + (terms.get(key)?.weight ?? 0), 0);
  const lines = splitLines(text);
  return withSyntaxTree(path, Buffer.from(text), (root) => {
    const sites = root.descendantsOfType(HOLDERS).filter(isTest).map(siteOf);
    const scored = sites.map((site) => {
      const [own, around] = [lines.slice(site.from - 1, site.to), site.headings.map((line) => lines[line - 1])];
      // A long test has more of any words, and what the tests are called tells the most.
      const score =
        likeness(own.join('')) / Math.log2(8 + own.length) + likeness([...around, ...own.slice(0, 2)].join(''));
      return { site, score };
    });
    const [best] = scored.reverse().sort((a, b) => b.score - a.score);
    return best ? { ...best.site, openingEnd: (sites[0]?.from ?? 1) - 1 } : null;
  });
}

function isTest(node: Node): boolean {
  if (node.type === 'call_expression') {
    const callee = node.childForFieldName('function')?.text ?? '';
    return (
      node.parent?.type === 'expression_statement' && /^(?:it|test)(?:$|\.(?:each|concurrent|serial)\b)/.test(callee)
    );
  }
  const marks =
    node.type === 'function_item' ? attributesOf(node) : node.children.filter(({ type }) => type === 'modifiers');
  return (
    marks.some(({ text }) => /test\b/i.test(text)) || /^test(?!Main$)/i.test(node.childForFieldName('name')?.text ?? '')
  );
}

/** Rust's attributes stand beside what they mark. The nearest comes first. */
function attributesOf(node: Node): Node[] {
  const found: Node[] = [];
  for (let each = node.previousNamedSibling; each?.type === 'attribute_item'; each = each.previousNamedSibling)
    found.push(each);
  return found;
}

function siteOf(test: Node): Omit<TestSite, 'openingEnd'> {
  const chain: Node[] = [];
  for (let node: Node | null = test; node; node = node.parent) chain.push(node);
  const repeats = (node: Node): boolean =>
    LOOP.test(node.type) || (node.childForFieldName('function')?.text.endsWith('.forEach') ?? false);
  const whole = chain.findLast(repeats) ?? (test.parent?.type === 'decorated_definition' ? test.parent : test);
  const from = (attributesOf(whole).at(-1) ?? whole).startPosition.row + 1;
  const groups = chain.filter(({ type }) => GROUP.test(type)).map(({ startPosition }) => startPosition.row + 1);
  return { from, to: whole.endPosition.row + 1, headings: groups.filter((line) => line < from).reverse() };
}

/** The file's text with a model's test in it. */
export async function withTest(file: SourceFile, site: TestSite, code: string): Promise<string> {
  const { path, text } = file;
  const { body, imports } = await liftImports(file, code);
  const isPython = grammarOf(path) === 'python';
  // Inside a class, Python's runners would pass over another class, and miscall a plain function.
  const standsAlone = isPython && site.headings.length > 0 && (/^class /m.test(body) || !METHOD.test(body));
  const after = standsAlone ? splitLines(text).length : site.to;
  const lines = indentLike(standsAlone ? [''] : linesIn(text, site), body);
  const gap = isPython && !lines[0]?.startsWith(' ') ? ['', ''] : [''];
  return addImports(path, splice(text, { from: after + 1, to: after }, [...gap, ...lines]), imports, site.from);
}
