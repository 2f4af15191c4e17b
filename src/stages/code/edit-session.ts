import { z } from 'zod';
import type { Section } from '../../agent/sections.ts';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { WritePolicy } from '../../agent/tools/files.ts';
import type { Question, StageContext } from '../../core/runner/stage.ts';
import type { Change, DeclaredTest } from '../../core/task/change.ts';
import { type CodeResult, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Task } from '../../core/task/task.ts';
import type { Project } from '../../languages/project.ts';
import { findViolations } from '../guard/rules.ts';
import { ALL_RULES } from '../guard/stage.ts';
import { ask, repliesSchema, toReplies } from '../shared/ask.ts';
import { runnable } from '../shared/base-run.ts';
import { changedTestSchema, commonTools } from '../shared/common-tools.ts';
import { EditWorkspace } from '../shared/edit-workspace.ts';
import { fenceOf, protectedMatcher } from '../shared/paths.ts';
import { environment } from '../shared/sections.ts';
import { mayHoldTests } from '../shared/test-hunks.ts';
import { installTools } from './install-tool.ts';

/** A rejected submission goes back to the model this often before it costs an attempt. */
const MAX_REFUSALS = 2;

const submissionSchema = z.object({
  status: z.enum(['done', 'test_is_wrong', 'blocked']),
  title: z.string().max(72).describe('A commit subject, in the imperative, of at most 72 characters'),
  summary: z.string().max(1500).describe('The cause, then the change, in two or three plain sentences'),
  files: z.array(z.string()).max(200).default([]).describe('New files that belong to the change; others are dropped'),
  changed_tests: z.array(changedTestSchema).max(100).default([]),
});
const revisionSchema = submissionSchema.extend({ replies: repliesSchema });
type Submission = z.infer<typeof submissionSchema> & Partial<Pick<z.infer<typeof revisionSchema>, 'replies'>>;

/** Answers a question by editing the workspace. */
export type Editor = <T>(workspace: EditWorkspace, question: Question<T>) => Promise<Outcome<T>>;

interface EditSession {
  readonly editor?: Editor | undefined;
  readonly from: string;
  /** What is checked out, if that is `from` with files that are no part of the change. */
  readonly shown?: string;
  /** The test changes that were already declared for the edits in `from`. */
  readonly declared?: readonly DeclaredTest[];
  readonly prompts: readonly URL[];
  readonly sections: readonly Section[];
  readonly maxTurns: number;
}

/** Lets a model edit a checkout. The guard's rules are checked when it calls `submit`. */
export async function editSession(
  context: StageContext,
  { from, shown, declared = [], editor, ...session }: EditSession,
): Promise<Outcome<CodeResult>> {
  const { task, state } = context;
  await using workspace = await EditWorkspace.open(context, from, shown);
  const { policy, tools, unacknowledged } = writeRules(task, workspace.project);
  const submissions: (Change | null)[] = [];

  const question: Question<Submission> = {
    ...session,
    sections: [
      ...session.sections,
      environment(workspace.project, runnable(workspace.project, state.frozen?.files ?? []), state.isSuiteSlow),
      { tag: 'scope_fence', text: fenceOf(task)?.description },
    ],
    tools: [...workspace.tools(policy), ...installTools(workspace, unacknowledged), ...tools],
    common: commonTools(context, workspace.project),
    toolScope: { sandbox: workspace.checkout.sandbox, policy },
    result: task.brief.remarks.length > 0 ? revisionSchema : submissionSchema,
    review: async (result: Submission): Promise<string | null> => {
      if (result.status !== 'done') return null;
      const withDeclared = { ...result, changed_tests: [...declared, ...result.changed_tests] };
      const { change, problems, omissions } = await examine(context, workspace, withDeclared, submissions.length === 0);
      submissions.push(change);
      const isRefused = omissions.length > 0 || (problems.length > 0 && submissions.length <= MAX_REFUSALS);
      return isRefused
        ? `Not accepted. Fix this, then submit again:\n- ${[...problems, ...omissions].join('\n- ')}`
        : null;
    },
  };
  const outcome = await (editor ? editor(workspace, question) : ask(context, question));
  if (outcome.status !== 'passed') return outcome;
  const { status, summary } = outcome.output;
  const hosts = [...workspace.refusedHosts].join(', ');
  const refused = hosts && ` An install was refused access to ${hosts}.`;
  if (status !== 'done') return passed({ status, reason: summary + refused });
  const change = submissions.at(-1);
  return change
    ? passed({ status, change })
    : { status: 'errored', reason: 'The change could not be read from the checkout.' };
}

async function examine(
  context: StageContext,
  workspace: EditWorkspace,
  result: Submission,
  isFirst: boolean,
): Promise<{ change: Change | null; problems: string[]; omissions: readonly string[] }> {
  const collected = await workspace.collectChanges(result.files);
  if ('problem' in collected) return { change: null, problems: [collected.problem], omissions: [] };
  const change: Change = {
    tree: collected.tree,
    title: result.title,
    summary: result.summary,
    declaredTests: result.changed_tests,
    ...(workspace.refusedHosts.size > 0 && { refusedHosts: [...workspace.refusedHosts] }),
    replies: toReplies(result.replies ?? []),
  };
  const forgotten = isFirst ? await workspace.forgotten(change.tree) : [];
  const hint = `These new files are not in \`files\`, and will be dropped: ${forgotten.join(', ')}. List those that the change needs.`;
  const hints = [forgotten.length > 0 ? hint : null, isFirst ? collected.formatError : null].filter(
    (text) => text !== null,
  );
  return {
    change,
    problems: [...(await findViolations(context, change, ALL_RULES)), ...hints],
    omissions: collected.omissions,
  };
}

interface WriteRules {
  readonly policy: WritePolicy;
  /** `acknowledge_scope`, where there is a fence. */
  readonly tools: readonly Tool[];
  /** Why nothing may be edited yet, or null. */
  readonly unacknowledged: () => string | null;
}

/** Says which paths the write tools refuse at once. The guard catches the same edits when a shell makes them. */
function writeRules(task: Task, project: Project): WriteRules {
  const isProtected = protectedMatcher(task);
  const fence = fenceOf(task);
  let isAcknowledged = false;
  const acknowledge = defineTool({
    name: 'acknowledge_scope',
    description: 'Confirm that you will change only tests and the paths in <scope_fence>. Call it before any edit.',
    parameters: z.object({}),
    changesFiles: true,
    run: async (): Promise<string> => {
      isAcknowledged = true;
      return `You may change tests, and: ${fence?.description}`;
    },
  });
  const unacknowledged = (): string | null => (fence && !isAcknowledged ? 'Call `acknowledge_scope` first.' : null);
  const policy = (path: string): string | null => {
    if (isProtected(path)) return 'This path is protected, and no change to it can be delivered.';
    if (!fence) return null;
    if (!isAcknowledged) return unacknowledged();
    return fence.admits(path) || mayHoldTests(project, path)
      ? null
      : `This path is outside the scope fence: ${fence.description}`;
  };
  return { policy, unacknowledged, tools: fence ? [acknowledge] : [] };
}
