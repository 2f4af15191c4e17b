import type { StageContext } from '../../core/runner/stage.ts';
import { type CodeResult, failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { reproducesFirst, routeOf } from '../../core/task/routes.ts';
import { keptChange, lastAttempt, type State, startingTree } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import { shorten } from '../../lib/text.ts';
import { format } from '../../stages/shared/edit-workspace.ts';
import { fingerprint } from '../../stages/verify/problems.ts';
import { guidedAccount, noWinner, UNSUPPORTED, type Unsupported, unsupported } from './sample.ts';
import { type Rewrite, SampleSearch, type SearchResult } from './sample-search.ts';
import { fitsWindow, rankSuspects } from './suspects.ts';

const MAX_REMARK_LENGTH = 600;

/** The code stage without exploring: the model rewrites one function at a time, and the frozen tests judge each. */
export async function guidedCode(context: StageContext): Promise<Outcome<CodeResult> | Unsupported> {
  const { state, checkouts } = context;
  const { kind, frozen, conflicts } = state;
  if (conflicts.length > 0) return unsupported(UNSUPPORTED.conflict);
  if (!reproducesFirst(kind)) return unsupported(UNSUPPORTED.kind);
  if (!frozen) return unsupported(UNSUPPORTED.unproven);
  const project = await checkouts.project(startingTree(state));
  if (wantsTests(state, project)) return unsupported(UNSUPPORTED.tests);
  const suspects = await rankSuspects(context, project, frozen);
  if (!suspects.some((suspect) => fitsWindow(context.model, suspect)))
    return unsupported(suspects.length > 0 ? UNSUPPORTED.tooLong : UNSUPPORTED.unlocated);

  const outcome = await new SampleSearch(context, project, frozen, suspects).run();
  if (outcome.status !== 'passed') return outcome;
  const { winner, dispute, samples } = outcome.output;
  if (winner) return passed(await changeFrom(context, winner, samples));
  if (dispute === null) return noWinnerOutcome(outcome.output);
  // A kept change passes the frozen tests, so the test in dispute is an older one, which only the tool loop can alter.
  if (state.attemptBaseTree !== state.resetTree) return unsupported(UNSUPPORTED.tests);
  return passed({ status: 'test_is_wrong', reason: shorten(dispute, MAX_REMARK_LENGTH) });
}

function wantsTests(state: State, project: Project): boolean {
  const cause = lastAttempt(state)?.cause;
  const objections = cause?.type === 'objections' ? cause.objections : [];
  return objections.some(
    ({ check, finding: { path } }) => check === 'tester' || (path !== null && project.isTest(path)),
  );
}

async function changeFrom(context: StageContext, { suspect, ...entry }: Rewrite, samples: number): Promise<CodeResult> {
  const { task, state } = context;
  const { tree } = await format(context, startingTree(state), entry.tree);
  const account = guidedAccount({
    verb: routeOf(state.kind).addsBehaviour ? 'Extend' : 'Fix',
    issue: task.brief.title,
    name: suspect.name,
    path: suspect.file.path,
    remark: shorten(entry.remark, MAX_REMARK_LENGTH),
    samples,
  });
  const kept = keptChange(state);
  if (!kept) return { status: 'done', change: { tree, ...account, declaredTests: [], replies: [] } };
  return { status: 'done', change: { ...kept, tree, summary: `${kept.summary}\n\n${account.summary}` } };
}

/** Fails the attempt with the first failure of a sample that ran, which belongs to the likeliest function. */
function noWinnerOutcome({ samples, tried, tooLong, problems }: SearchResult): Outcome<never> {
  const [first] = problems;
  return failed({
    // Never report `syntax`: two such attempts stop the task, although the next would try other functions.
    type: first && first.type !== 'syntax' ? first.type : 'assertion',
    summary: noWinner({ samples, ran: problems.length, tried, tooLong }),
    detail: first ? `${first.summary}\n\n${first.detail}` : '',
    fingerprint: fingerprint([...tried, first?.fingerprint ?? '']),
    tried,
  });
}
