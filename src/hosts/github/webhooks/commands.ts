import { closest } from 'fastest-levenshtein';
import { awaitsApproval, bestCandidate } from '../../../core/pipeline/commands.ts';
import { awaitsAcceptance } from '../../../core/pipeline/progress.ts';
import { helpText, REPLIES } from '../../../messages/replies.ts';
import { statusComment } from '../../../messages/status.ts';
import { describeFigures } from '../../../messages/value.ts';
import type { StoredTask } from '../../../store/tasks.ts';
import { taskUrl } from '../../../web/ports/dashboard.ts';
import { ensureLabel } from '../publish/comments.ts';
import { lastJudged, lastPull } from '../threads/follow-up.ts';
import type { Request } from '../threads/request.ts';
import { type Call, ifPermitted } from './call.ts';
import { splitBase } from './command-line.ts';
import { forgetLesson, listLearnings, rememberRule } from './lesson-commands.ts';
import { specialists } from './specialists.ts';
import { stopWork } from './stop.ts';
import { type Asking, submit } from './submit.ts';

/** How far GitHub's clock may be behind ours. */
const CLOCK_SLACK_MS = 10_000;

interface Command {
  readonly usage: string;
  readonly effect: string;
  /** Gives the reply, if there is one. */
  run(call: Call): Promise<string | null>;
}

const COMMANDS: Readonly<Record<string, Command>> = {
  fix: {
    usage: 'fix [--base <branch>] [notes]',
    effect: 'Starts a task. On a pull request, adds a commit',
    run: (call) => request(call, 'fix', splitBase(call.words)),
  },
  retry: {
    usage: 'retry [guidance]',
    effect: 'Resumes or restarts the task. On a pull request, revises it, or with no guidance checks it again',
    run: (call) => request(call, 'retry'),
  },
  stop: { usage: 'stop', effect: 'Cancels the task', run: stop },
  plan: {
    usage: 'plan [notes]',
    effect: 'Posts a plan, and changes nothing until it is approved',
    run: async (call) => (call.isOnPull ? REPLIES.onlyOnIssues('plan') : request(call, 'plan', splitBase(call.words))),
  },
  approve: {
    usage: 'approve',
    effect: "Lets a plan or a push go ahead. On Redgreen's unproven pull request, accepts it without proof",
    run: approve,
  },
  publish: {
    usage: 'publish',
    effect: "Opens a stopped task's best attempt as a draft",
    run: publish,
  },
  review: { usage: 'review', effect: 'Runs the checks on a pull request', run: (call) => request(call, 'review') },
  update: { usage: 'update', effect: 'Merges the base into a pull request', run: (call) => request(call, 'update') },
  ask: {
    usage: 'ask <question>',
    effect: 'Answers from the code',
    run: async (call) => (call.words ? request(call, 'ask') : REPLIES.noQuestion),
  },
  remember: { usage: 'remember <rule>', effect: 'Teaches a rule for later tasks', run: rememberRule },
  forget: { usage: 'forget <id>', effect: 'Removes a rule or a lesson', run: forgetLesson },
  learnings: { usage: 'learnings', effect: 'Lists what was taught and learned here', run: listLearnings },
  status: {
    usage: 'status',
    effect: 'Says where the task stands, and gives the figures for this repository',
    run: status,
  },
  specialists: {
    usage: 'specialists [[promote or archive] <name>]',
    effect: 'Lists the specialists with their records, or shows, promotes or archives one',
    run: specialists,
  },
  doctor: {
    usage: 'doctor',
    effect: 'Installs and tests the repository, and says whether it is ready',
    run: (call) => request(call, 'doctor', { words: null }),
  },
  help: { usage: 'help', effect: 'Shows this table', run: help },
};

export async function runCommand(call: Call): Promise<void> {
  const command = Object.hasOwn(COMMANDS, call.name) ? COMMANDS[call.name] : undefined;
  const reply = command
    ? await command.run(call)
    : REPLIES.unknown(call.name, closest(call.name, Object.keys(COMMANDS)));
  if (reply) await call.visit.reply(call.issue.number, call.key, reply);
}

function request(call: Call, verb: Request['verb'], extra: Partial<Asking> = {}): Promise<string | null> {
  const { visit, key, at, issue, isOnPull, words } = call;
  return ifPermitted(call, async (settings) => {
    if (!isOnPull) await ensureLabel(await visit.publisher(), settings.label);
    await submit(visit, { key, verb, at, issue, isOnPull, settings, words, ...extra });
    return null;
  });
}

/** Newest first. */
async function tasksOf({ visit, issue }: Call): Promise<StoredTask[]> {
  return visit.parts.store.tasks.inThread(await visit.links.threadOf(issue.number));
}

/** Accepting takes a comment on the pull request, so that a second approval on the issue accepts nothing by mistake. */
async function approve(call: Call): Promise<string | null> {
  const history = await tasksOf(call);
  const [latest] = history;
  if (latest && awaitsApproval(latest.state)) return answer(call, 'approve', latest);
  const pull = call.isOnPull ? call.issue.number : lastPull(history);
  const judged = pull && lastJudged(pull, history);
  if (!judged || !awaitsAcceptance(judged.state)) return REPLIES.nothingToApprove;
  return call.isOnPull ? answer(call, 'accept', judged) : REPLIES.acceptOnPull(pull);
}

async function publish(call: Call): Promise<string | null> {
  const [latest] = await tasksOf(call);
  return latest && bestCandidate(latest.state) ? answer(call, 'publish', latest) : REPLIES.nothingToPublish;
}

/** Such a command is never kept for later: it would then approve what its writer has not seen. */
async function answer(call: Call, verb: Request['verb'], task: StoredTask): Promise<string | null> {
  const isLate = Date.parse(call.at) + CLOCK_SLACK_MS < task.savedAt.getTime();
  return isLate
    ? REPLIES.overtaken
    : request(call, verb, { words: null, answers: { taskId: task.id, stops: task.state.stops } });
}

async function stop({ visit, key, issue, isOnPull, at }: Call): Promise<string | null> {
  return (await stopWork(visit, { key, number: issue.number, isOnPull, at })) ? null : REPLIES.nothingToStop;
}

async function status(call: Call): Promise<string> {
  const { store, runner, publicUrl } = call.visit.parts;
  const [task] = await tasksOf(call);
  const waiting = (await store.inbox.pendingRequests(await call.visit.links.threadOf(call.issue.number))).length;
  const progress = task && (await call.visit.publisher()).mask(await runner.progress(task));
  const figures = await store.value.whole({ repositoryId: call.visit.repositoryKey });
  const standing = progress ? statusComment(progress, taskUrl(publicUrl, progress.task.id)) : null;
  return REPLIES.status(standing, waiting, describeFigures(figures));
}

async function help({ visit }: Call): Promise<string> {
  const result = await visit.settings();
  const label = result.ok && result.settings.enabled ? result.settings.label : null;
  if (label) await ensureLabel(await visit.publisher(), label);
  return helpText(Object.values(COMMANDS), label);
}
