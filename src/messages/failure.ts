import type { State } from '../core/task/state.ts';
import type { FailureReason } from '../core/task/stop.ts';
import type { Progress } from '../core/task/task.ts';
import { count, paragraphs } from '../lib/format.ts';
import { detailAttemptFailure, summariseAttemptFailure } from './findings.ts';
import { code, fenced, phrase } from './inert.ts';
import type { StopText, Voice } from './voice.ts';

const MAX_LISTED = 10;

export function describeFailure({ task: { state }, attempt }: Progress, stop: FailureReason, voice: Voice): StopText {
  if (stop.cause === 'refused') {
    const { summary, detail } = stop.failure;
    return {
      headline: 'Nothing was pushed.',
      detail: paragraphs(phrase(summary, 1000), detail && fenced(detail, 4000)),
      next: state.candidate ? `When that is mended, ${voice.retry}.` : '',
    };
  }
  const causes = {
    attempts: `${count(attempt.number, 'attempt')} failed`,
    'same-tree': 'The coder made the same change twice',
    syntax: 'Two changes running did not parse',
    'same-failure': 'Three attempts running failed in the same way',
  };
  const last = state.attempts.at(-1);
  return {
    headline: `${causes[stop.cause]}, and nothing was pushed.`,
    detail: paragraphs(last && detailAttemptFailure(last.cause), `What was tried:\n${whatWasTried(state)}`),
    next: likeliestStep(state, stop, voice),
  };
}

function whatWasTried({ attempts }: State): string {
  const lines = attempts.slice(-MAX_LISTED).map(({ candidate, cause, reflection }, i) => {
    const tried = candidate ? `${phrase(candidate.change.title)}. ` : '';
    return `${i + 1}. ${tried}${summariseAttemptFailure(cause)}${reflection ? ` Likely cause: ${phrase(reflection, 600)}` : ''}`;
  });
  return lines.join('\n');
}

function likeliestStep({ attempts, triage, notes }: State, stop: FailureReason, voice: Voice): string {
  const cause = attempts.at(-1)?.cause;
  if (cause?.type === 'objections')
    return `${attempts.at(-1)?.candidate?.readBack?.isAlone ? 'The document opens' : 'The tests pass'}, and only the objection stands. To say how to settle it, ${voice.guide}.`;
  if (cause?.type === 'failure' && cause.failure.type === 'patch') {
    return `The change kept breaking a rule. If the work needs that, widen the limits or the scope in \`agent.yml\`, or do that part by hand. Then ${voice.retry}.`;
  }
  if (stop.cause === 'syntax')
    return `This model struggles with these files. Choose a stronger one, then ${voice.retry}.`;
  if (stop.cause === 'attempts' && triage?.difficulty === 'hard')
    return 'This may be too much for one change. Split it into smaller issues.';
  const [file] = notes.located;
  const likeliest = [file?.definitions[0]?.name, file?.path].flatMap((name) => (name ? code(name) : [])).join(' in ');
  return `Narrow it down: ${voice.guide}, naming the function to change${likeliest && ` (the likeliest place is ${likeliest})`}.`;
}
