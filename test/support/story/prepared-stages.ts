// Stages that run no command, for stories about GitHub. They follow the model's script, and make their trees in git alone.
import { z } from 'zod';
import { defineTool, type Tool } from '../../../src/agent/tool.ts';
import type { StageContext, StageDefinition, Stages } from '../../../src/core/runner/stage.ts';
import { findingSchema, type Proof, type Review } from '../../../src/core/task/evidence.ts';
import { type Outcome, type Outputs, passed } from '../../../src/core/task/outcome.ts';
import type { Stage } from '../../../src/core/task/routes.ts';
import { pinsOf, startingTree } from '../../../src/core/task/state.ts';
import type { Baseline } from '../../../src/core/task/test-run.ts';
import * as real from '../../../src/stages/index.ts';
import { ask } from '../../../src/stages/shared/ask.ts';

const TEST_COMMAND = 'sh check.sh';
const GREEN_BASELINE: Baseline = {
  command: TEST_COMMAND,
  level: 'suite',
  exitCode: 0,
  tests: [],
  loadFailures: [],
  failureType: null,
  incomplete: null,
  output: '',
  rewrites: [],
  seconds: 0,
};

/** Every test that is written counts as red, and every change as green. */
export const preparedStages: Partial<Stages> = {
  locate: prepared(real.locate, async () => passed([])),
  prepare: prepared(real.prepare, prepare),
  reproduce: prepared(real.reproduce, reproduce),
  code: prepared(real.code, code),
  guard: prepared(real.guard, async () => passed(null)),
  verify: prepared(real.verify, verify),
  reviewer: prepared(real.reviewer, gate),
  tester: prepared(real.tester, gate),
  security: prepared(real.security, gate),
};

/** A task that adds a commit to a pull request runs the real stage, since stories check what its prompts hold. */
function prepared<S extends Stage>(stage: StageDefinition<S>, run: StageDefinition<S>['run']): StageDefinition<S> {
  const addsCommit = ({ state }: StageContext): boolean => state.kind === 'revise' || state.kind === 'update';
  return {
    ...stage,
    headStart: undefined,
    run: (context) => (addsCommit(context) ? stage.run(context) : run(context)),
  };
}

async function prepare({ checkouts }: StageContext): Promise<Outcome<null>> {
  // The learning feature asks this stage's own `checkouts` for the baseline, which would run the tests.
  checkouts.baseline = async () => GREEN_BASELINE;
  return passed(null);
}

async function reproduce(context: StageContext): Promise<Outcome<Outputs['reproduce']>> {
  const { base, startTree } = pinsOf(context.state);
  const editor = treeEditor(context, startTree);
  const outcome = await askScript(context, z.object({ status: z.enum(['written', 'untestable']) }), editor.tools);
  if (outcome.status !== 'passed') return outcome;
  if (outcome.output.status === 'untestable') return passed({ status: 'untestable', reason: 'No test was written.' });
  const files = [...editor.blobs].map(([path, blob]) => ({ path, blob, hunks: [] }));
  return passed({ status: 'red', tree: editor.tree(), frozen: { base, level: 'suite', tests: [], files, output: '' } });
}

async function code(context: StageContext): Promise<Outcome<Outputs['code']>> {
  const editor = treeEditor(context, startingTree(context.state));
  const result = z.object({ status: z.enum(['done', 'blocked']), title: z.string(), summary: z.string() });
  const outcome = await askScript(context, result, editor.tools);
  if (outcome.status !== 'passed') return outcome;
  const { status, title, summary } = outcome.output;
  if (status === 'blocked') return passed({ status, reason: summary });
  return passed({ status, change: { tree: editor.tree(), title, summary, declaredTests: [], replies: [] } });
}

async function verify({ state: { frozen, unproven } }: StageContext): Promise<Outcome<Outputs['verify']>> {
  const withoutTests: Proof = unproven ? { status: 'unproven', reason: unproven } : { status: 'not-needed' };
  return passed({
    proof: frozen ? { status: 'proven', frozen, command: TEST_COMMAND } : withoutTests,
    command: TEST_COMMAND,
    extent: 'exit-code',
    passed: 0,
    added: [],
    failingOnBase: [],
    cannotRunHere: [],
    flaky: [],
    removed: [],
    rewritten: [],
    incomplete: null,
    rules: [],
    runtimes: [],
    installWarnings: [],
    unguarded: [],
    mutation: null,
  });
}

async function gate(context: StageContext): Promise<Outcome<Review>> {
  const outcome = await askScript(context, z.object({ summary: z.string(), findings: z.array(findingSchema) }));
  return outcome.status === 'passed' ? passed({ ...outcome.output, unseen: [] }) : outcome;
}

/** The prompt is empty, so a story that checks a prompt fails here rather than passing on a copy of the real one. */
function askScript<T>(context: StageContext, result: z.ZodType<T>, tools: Tool[] = []): Promise<Outcome<T>> {
  return ask(context, { prompts: [], sections: [], tools, result, maxTurns: 10 });
}

interface TreeEditor {
  /** `write` and `edit`. */
  readonly tools: Tool[];
  /** The files that were written, by path. */
  readonly blobs: ReadonlyMap<string, string>;
  tree(): string;
}

function treeEditor({ mirror: { trees } }: StageContext, from: string): TreeEditor {
  let tree = from;
  const blobs = new Map<string, string>();
  const save = async (path: string, content: string): Promise<string> => {
    const blob = await trees.store(Buffer.from(content));
    blobs.set(path, blob);
    tree = await trees.graft(tree, [{ path, after: { mode: '100644', blob } }]);
    return `Saved ${path}.`;
  };
  const write = defineTool({
    name: 'write',
    description: 'Write a file.',
    parameters: z.object({ path: z.string(), content: z.string() }),
    run: ({ path, content }) => save(path, content),
  });
  const edit = defineTool({
    name: 'edit',
    description: 'Replace text in a file.',
    parameters: z.object({ path: z.string(), old: z.string(), new: z.string() }),
    run: async (args) => {
      const text = String(await (await trees.files(tree)).read(args.path));
      return save(
        args.path,
        text.replace(args.old, () => args.new),
      );
    },
  });
  return { tools: [write, edit], blobs, tree: () => tree };
}
