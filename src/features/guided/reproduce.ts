import { clip } from '../../agent/clip.ts';
import type { Model } from '../../agent/model/types.ts';
import { charBudget } from '../../agent/sections.ts';
import { restoreInvisible } from '../../agent/text/encoding.ts';
import { splitLines } from '../../agent/text/lines.ts';
import { type Issue, readIssue } from '../../codemap/issue.ts';
import { type Node, withSyntaxTree } from '../../codemap/syntax.ts';
import { createSplitter, wordsOf } from '../../codemap/terms.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { routeOf } from '../../core/task/routes.ts';
import { pinsOf } from '../../core/task/state.ts';
import { grammarOf } from '../../languages/index.ts';
import type { Project } from '../../languages/project.ts';
import { shorten } from '../../lib/text.ts';
import { isConclusive, type TestAttempt, tryTests } from '../../stages/reproduce/stage.ts';
import { rewriteInstructions } from '../../stages/shared/reproduction.ts';
import { request, withoutLibraryFrames } from '../../stages/shared/sections.ts';
import { addImports, extractImports } from './imports.ts';
import { fenced, type SampleReply, sample, UNSUPPORTED, type Unsupported, unsupported } from './sample.ts';
import { indentLike, type Lines, linesIn, readSource, rewrite, type SourceFile, splice } from './source-file.ts';

const MAX_SAMPLES = 4;
const OPENING_SHARE = 0.06;
const EXAMPLE_SHARE = 0.08;
const MAX_REASON_LENGTH = 1_000;
const UNDEFINED_NAME = /\b([\w$]{1,100})'? is not defined/;
const TEST_NODE_TYPES = [
  'call_expression',
  'function_definition',
  'function_declaration',
  'function_item',
  'method_declaration',
];
/** A new test goes after such a loop, since inside it the test would run once for each row of the table. */
const LOOP = /^for(?:_in)?_statement$/;
const GROUP = /^(?:class_definition|class_declaration|mod_item|expression_statement)$/;
const METHOD = /^[ \t]*(?:async )?def \w+\(\s*self\b/m;

interface TestLocation {
  readonly file: SourceFile;
  readonly site: TestSite;
}

/** The reproduce stage without exploring. It returns the first test that is red, or else the most informative failure. */
export async function guidedReproduce(
  context: StageContext,
  project: Project,
  paths: readonly string[],
): Promise<Outcome<TestAttempt> | Unsupported> {
  const { task } = context;
  const location = await findTestLocation(context, paths);
  if (!location) return unsupported(UNSUPPORTED.noTestFile);

  const attempts = new Map<string, TestAttempt>();
  let [feedback, last]: [string | null, TestAttempt] = [null, NO_CODE];
  for (let drawn = 0; drawn < MAX_SAMPLES; drawn++) {
    const outcome = await sample(context, {
      page: new URL('reproduce.md', import.meta.url),
      sections: [
        ...request(task),
        ...context.findings(),
        rewriteInstructions(context.state),
        { tag: 'your_last_answer_failed', text: feedback },
      ],
      subject: { tag: 'test_file', text: excerpt(context.model, location) },
      isFirst: drawn === 0,
    });
    if (outcome.status !== 'passed') return outcome;
    last = await judge(context, project, location, outcome.output, attempts);
    context.onStep({ tool: 'sample', args: { path: location.file.path, reply: outcome.output }, result: last.status });
    if (isConclusive(last)) return passed(last);
    const written = outcome.output.type === 'code' ? outcome.output.blocks.map(fenced) : [];
    feedback = [withoutLibraryFrames(last.reason), ...written].join('\n');
  }
  return passed(attempts.values().find(({ status }) => status === 'green') ?? last);
}

async function findTestLocation(
  { task, state, mirror }: StageContext,
  paths: readonly string[],
): Promise<TestLocation | null> {
  const names = state.notes.located[0]?.definitions.slice(0, 1).map(({ name }) => name) ?? [];
  const issue = readIssue({ title: task.brief.title, body: [...names, task.brief.body].join('\n') });
  for (const path of paths) {
    const file = await readSource(mirror.trees, pinsOf(state).startTree, path);
    const site = file && (await findTestSite(file, issue));
    if (site) return { file, site };
  }
  return null;
}

function excerpt(model: Model, { file, site }: TestLocation): string {
  const between = (from: number, to: number): string => linesIn(file.text, { from, to }).join('\n');
  const parts = [
    clip(between(1, site.openingEnd), charBudget(model, OPENING_SHARE), ''),
    ...(site.from > site.openingEnd + 1 ? ['…'] : []),
    ...site.headings.filter((line) => line > site.openingEnd).map((line) => between(line, line)),
    clip(between(site.from, site.to), charBudget(model, EXAMPLE_SHARE), ''),
    '\nNEW TEST GOES HERE',
  ];
  return `${file.path}\n${fenced(parts.join('\n'))}`;
}

const unusable = (reason: string, detail = ''): TestAttempt => ({ status: 'unusable', reason, detail });
const NO_CODE = unusable('The answer held no complete test.');

/** `attempts` caches the result for each tree, so that none is run twice. */
async function judge(
  context: StageContext,
  project: Project,
  { file, site }: TestLocation,
  reply: SampleReply,
  attempts: Map<string, TestAttempt>,
): Promise<TestAttempt> {
  if (reply.type === 'untestable') return { status: 'untestable', reason: shorten(reply.remark, MAX_REASON_LENGTH) };
  const [code] = reply.type === 'code' ? reply.blocks.toSorted((a, b) => b.length - a.length) : [];
  if (!code) return NO_CODE;
  const restored = restoreInvisible(code, file.text);
  const placed =
    'problem' in restored
      ? restored
      : await rewrite(context.mirror.trees, file, await withTest(file, site, restored.text));
  if ('problem' in placed) return unusable(`The test cannot be added. ${placed.problem}`, code);

  const attempt = attempts.get(placed.tree) ?? (await tryTests(context, project, placed.tree));
  attempts.set(placed.tree, attempt);
  const mistake = attempt.status === 'red' && mistakeInTest(context, attempt.frozen, code);
  return mistake ? unusable(mistake, code) : attempt;
}

/** Detects a test that is red through its own mistake. The model never sees its test run, so it cannot notice that. */
function mistakeInTest(
  { task, state }: StageContext,
  { level, tests, output }: FrozenTests,
  code: string,
): string | null {
  const mustLoad = !routeOf(state.kind).addsBehaviour;
  if (mustLoad && level === 'test' && tests.length === 0) return `The test file does not load:\n${output}`;
  const names = [output, ...tests.map(({ message }) => message)].map((message) => UNDEFINED_NAME.exec(message));
  const [errorText, name] = names.find((found) => found?.[1] && code.includes(found[1])) ?? [];
  return errorText && !`${task.brief.title}\n${task.brief.body}`.includes(errorText)
    ? `The test uses \`${name}\`, which the file neither imports nor defines.`
    : null;
}

/** An existing test, after which the new one goes. */
interface TestSite extends Lines {
  /** The first lines of the groups or classes around it, outermost first. */
  readonly headings: readonly number[];
  /** Where the file's imports and set-up end. */
  readonly openingEnd: number;
}

/** The test that reads most like the issue. Null if no test is recognised in the file. */
export async function findTestSite({ path, text }: SourceFile, { terms }: Issue): Promise<TestSite | null> {
  const split = createSplitter();
  const likeness = (passage: string): number =>
    new Set(wordsOf(passage).flatMap(split)).values().reduce((sum, key) => sum + (terms.get(key)?.weight ?? 0), 0);
  const lines = splitLines(text);
  return withSyntaxTree(path, Buffer.from(text), (root) => {
    const sites = root.descendantsOfType(TEST_NODE_TYPES).filter(isTest).map(siteOf);
    const scored = sites.map((site) => {
      const [testLines, headingLines] = [
        lines.slice(site.from - 1, site.to),
        site.headings.map((line) => lines[line - 1]),
      ];
      // Discount long tests, which match more words by chance, and add test names, the strongest signal.
      // signal.
      const score =
        likeness(testLines.join('')) / Math.log2(8 + testLines.length) +
        likeness([...headingLines, ...testLines.slice(0, 2)].join(''));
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

/** Rust's attributes are siblings of the item that they mark. The nearest comes first. */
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
  const testNode = chain.findLast(repeats) ?? (test.parent?.type === 'decorated_definition' ? test.parent : test);
  const from = (attributesOf(testNode).at(-1) ?? testNode).startPosition.row + 1;
  const groups = chain.filter(({ type }) => GROUP.test(type)).map(({ startPosition }) => startPosition.row + 1);
  return { from, to: testNode.endPosition.row + 1, headings: groups.filter((line) => line < from).reverse() };
}

/** The file's text with a model's test in it. */
export async function withTest(file: SourceFile, site: TestSite, code: string): Promise<string> {
  const { path, text } = file;
  const { body, imports } = await extractImports(file, code);
  const isPython = grammarOf(path) === 'python';
  // Put a Python class or plain function at the file's end, since inside a class runners would skip or miscall it.
  // second.
  const standsAlone = isPython && site.headings.length > 0 && (/^class /m.test(body) || !METHOD.test(body));
  const after = standsAlone ? splitLines(text).length : site.to;
  const lines = indentLike(standsAlone ? [''] : linesIn(text, site), body);
  const gap = isPython && !lines[0]?.startsWith(' ') ? ['', ''] : [''];
  return addImports(path, splice(text, { from: after + 1, to: after }, [...gap, ...lines]), imports, site.from);
}
