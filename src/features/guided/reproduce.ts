import { clip } from '../../agent/clip.ts';
import { room } from '../../agent/sections.ts';
import { unspell } from '../../agent/text/encoding.ts';
import { readIssue } from '../../codemap/issue.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/selectors.ts';
import type { Project } from '../../languages/project.ts';
import { shorten } from '../../lib/text.ts';
import { rewriteOrder } from '../../stages/reproduce/stage.ts';
import { type Trial, tryTests } from '../../stages/reproduce/trial.ts';
import { request, withoutForeignFrames } from '../../stages/shared/sections.ts';
import { UNSERVED, type Unserved, unserved } from './messages.ts';
import { fenced, type Reply } from './reply.ts';
import { sample } from './sample.ts';
import { readSource, rewrite, type SourceFile } from './source-file.ts';
import { linesIn } from './splice.ts';
import { findTestSite, type TestSite, withTest } from './test-site.ts';

const MAX_SAMPLES = 4;
const OPENING_SHARE = 0.06;
const EXAMPLE_SHARE = 0.08;
const MAX_REASON_LENGTH = 1_000;
const UNDEFINED_NAME = /\b([\w$]{1,100})'? is not defined/;

interface Place {
  readonly file: SourceFile;
  readonly site: TestSite;
}

/** The reproduce stage without exploring. It gives the first trial that settles the stage, or the most telling miss. */
export async function guidedReproduce(
  context: StageContext,
  project: Project,
  paths: readonly string[],
): Promise<Outcome<Trial> | Unserved> {
  const { task, state } = context;
  const place = await findPlace(context, paths);
  if (!place) return unserved(UNSERVED.noTestFile);

  const trials = new Map<string, Trial>();
  let [miss, last]: [string | null, Trial] = [null, NO_CODE];
  for (let drawn = 0; drawn < MAX_SAMPLES; drawn++) {
    const outcome = await sample(context, {
      page: new URL('reproduce.md', import.meta.url),
      sections: [
        ...request(task),
        ...context.findings(),
        rewriteOrder(context),
        { tag: 'your_last_answer_failed', text: miss },
      ],
      subject: { tag: 'test_file', text: excerpt(context, place) },
      isFirst: drawn === 0,
    });
    if (outcome.status !== 'passed') return outcome;
    last = await judge(context, project, place, outcome.output, trials);
    context.onStep({ tool: 'sample', args: { path: place.file.path, reply: outcome.output }, result: last.status });
    if (last.status === 'red' || last.status === 'untestable') return passed(last);
    const written = outcome.output.type === 'code' ? outcome.output.blocks.map(fenced) : [];
    miss = [withoutForeignFrames(last.reason), ...written].join('\n');
  }
  return passed(trials.values().find(({ status }) => status === 'green') ?? last);
}

async function findPlace({ task, state, mirror }: StageContext, paths: readonly string[]): Promise<Place | null> {
  const names = state.notes.located[0]?.definitions.slice(0, 1).map(({ name }) => name) ?? [];
  const issue = readIssue({ title: task.brief.title, body: [...names, task.brief.body].join('\n') });
  for (const path of paths) {
    const file = await readSource(mirror.trees, pinsOf(state).startTree, path);
    const site = file && (await findTestSite(file, issue));
    if (site) return { file, site };
  }
  return null;
}

function excerpt({ model }: StageContext, { file, site }: Place): string {
  const between = (from: number, to: number): string => linesIn(file.text, { from, to }).join('\n');
  const parts = [
    clip(between(1, site.openingEnd), room(model, OPENING_SHARE), ''),
    ...(site.from > site.openingEnd + 1 ? ['…'] : []),
    ...site.headings.filter((line) => line > site.openingEnd).map((line) => between(line, line)),
    clip(between(site.from, site.to), room(model, EXAMPLE_SHARE), ''),
    '\nNEW TEST GOES HERE',
  ];
  return `${file.path}\n${fenced(parts.join('\n'))}`;
}

const unusable = (reason: string, detail = ''): Trial => ({ status: 'unusable', reason, detail });
const NO_CODE = unusable('The answer held no complete test.');

/** `trials` holds what became of each tree, so that none is run twice. */
async function judge(
  context: StageContext,
  project: Project,
  { file, site }: Place,
  reply: Reply,
  trials: Map<string, Trial>,
): Promise<Trial> {
  if (reply.type === 'untestable') return { status: 'untestable', reason: shorten(reply.remark, MAX_REASON_LENGTH) };
  const [code] = reply.type === 'code' ? reply.blocks.toSorted((a, b) => b.length - a.length) : [];
  if (!code) return NO_CODE;
  const meant = unspell(code, file.text);
  const placed =
    'problem' in meant ? meant : await rewrite(context.mirror.trees, file, await withTest(file, site, meant.text));
  if ('problem' in placed) return unusable(`The test cannot be added. ${placed.problem}`, code);

  const trial = trials.get(placed.tree) ?? (await tryTests(context, project, placed.tree));
  trials.set(placed.tree, trial);
  const slip = trial.status === 'red' && ownSlip(context, trial.frozen, code);
  return slip ? unusable(slip, code) : trial;
}

/** The model never sees its test run, so it cannot notice that the test is red through a fault of its own. */
function ownSlip({ task, state }: StageContext, { level, tests, output }: FrozenTests, code: string): string | null {
  if (state.kind === 'fix' && level === 'test' && tests.length === 0) return `The test file does not load:\n${output}`;
  const names = [output, ...tests.map(({ message }) => message)].map((message) => UNDEFINED_NAME.exec(message));
  const [said, name] = names.find((found) => found?.[1] && code.includes(found[1])) ?? [];
  return said && !`${task.brief.title}\n${task.brief.body}`.includes(said)
    ? `The test uses \`${name}\`, which the file neither imports nor defines.`
    : null;
}
