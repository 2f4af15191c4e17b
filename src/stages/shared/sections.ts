import { type Section, shared } from '../../agent/sections.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { Challenge, Finding, FrozenTests, RedTest } from '../../core/task/evidence.ts';
import type { Measurement } from '../../core/task/measurements/index.ts';
import {
  type Attempt,
  type AttemptFailure,
  lastAttempt,
  pinsOf,
  type State,
  standingChallenges,
} from '../../core/task/state.ts';
import type { Task } from '../../core/task/task.ts';
import type { Project } from '../../languages/project.ts';
import { paragraphs } from '../../lib/format.ts';
import { attachmentName, unreadAttachments, whyUnread } from '../../messages/attachments.ts';
import { describeMeasurement } from '../../messages/measurements/index.ts';
import { linkedTexts } from '../links/section.ts';

/** A shorter line, such as `Expected: true`, costs little and would be missed. */
const LONG_LINE = 40;

/** What was asked for. Every prompt has it. */
export function request(task: Task): Section[] {
  const described = task.state.attachments.flatMap((each) =>
    each.description === null ? [] : `Image ${attachmentName(each)}\n${each.description}`,
  );
  const unread = unreadAttachments(task.state).map((each) => `${attachmentName(each)}: ${whyUnread(each.unread)}`);
  return shared([
    ...requestText(task),
    { tag: 'image_descriptions', text: described.join('\n\n') },
    linkedTexts(task.state),
    { tag: 'unread_attachments', text: unread.join('\n'), share: 0.02 },
  ]);
}

/** What people wrote, without the descriptions of their attachments. */
export function requestText({ brief, state }: Task): Section[] {
  const remarks = brief.remarks.map(({ id, path, lines, text }) => {
    return `Comment ${id} on ${path}${lines ? `:${lines.to}` : ''}\n${text}`;
  });
  const threads = brief.remarks.flatMap(({ id, thread }) => (thread ? `Before comment ${id}:\n${thread.text}` : []));
  const isPull = state.kind === 'review';
  return [
    { tag: isPull ? 'pull_request' : 'issue', text: `${brief.title}\n\n${brief.body}`, share: 0.15, need: 'vital' },
    { tag: 'comments', text: brief.discussion },
    { tag: 'reporter_answers', text: state.reporterAnswers.join('\n\n'), share: 0.1, need: 'vital' },
    { tag: 'review_threads', text: threads.join('\n\n'), share: 0.1 },
    { tag: 'guidance', text: [...state.guidance, ...remarks].join('\n\n'), share: 0.2, need: 'vital' },
  ];
}

export function environment(project: Project, testFiles: readonly string[], isSuiteSlow: boolean = false): Section {
  const selectedCommand = testFiles.length > 0 ? project.commandFor(testFiles) : null;
  const lines = [
    `${project.description}. Dependencies are installed. There is no network.`,
    project.testCommand ? `All tests: ${project.testCommand}` : 'The repository has no tests to run.',
    isSuiteSlow && 'They take minutes, and Redgreen runs them itself. Run only the tests near your change.',
    selectedCommand && selectedCommand !== project.testCommand ? `Some tests: ${selectedCommand}` : null,
  ];
  return { tag: 'environment', text: lines.filter(Boolean).join('\n') };
}

/** Drops library and runtime frames, which are most of a stack and say nothing about the repository. */
export function withoutLibraryFrames(message: string): string {
  const isLibraryFrame = (line: string): boolean =>
    /^\s*at /.test(line) && /node_modules\/|[( ]node:|<anonymous>\)?$/.test(line);
  return message
    .split('\n')
    .filter((line) => !isLibraryFrame(line))
    .join('\n');
}

export function describeRed({ name, message }: RedTest): string {
  return `${name}\n${withoutLibraryFrames(message)}`;
}

/** Failures repeat themselves and each other, so a long line is shown once, unless it begins a message. */
export function describeReds(tests: readonly RedTest[]): string[] {
  const shown = new Set<string>();
  const isNew = (line: string, row: number): boolean => {
    // pytest marks the lines of an error, and repeats the first of them.
    const text = line.replace(/^E /, '').trim();
    const isRepeated = row > 0 && text.length >= LONG_LINE && shown.has(text);
    shown.add(text);
    return !isRepeated;
  };
  return tests.map((test) => describeRed({ ...test, message: test.message.split('\n').filter(isNew).join('\n') }));
}

export function describeFrozen({ tests, files, output }: FrozenTests): string {
  const failures = tests.length > 0 ? describeReds(tests) : [output];
  const code = files.map(({ path, hunks }) => `Added to ${path}:\n${hunks.join('...\n').trimEnd()}`);
  return [...code, 'On the base commit they fail like this:', ...failures].join('\n\n');
}

/** The frozen measurement, as the base commit showed it. */
export function measured({ measurement }: State): Section {
  return { tag: 'measurement', text: measurement && describeMeasured(measurement), need: 'vital' };
}

export function describeMeasured(measurement: Measurement): string {
  const { red, output, green, notes, gaps } = describeMeasurement(measurement);
  const frozen = measurement.files.map(({ path }) => path).join(', ');
  return paragraphs(
    `Command: ${measurement.command}${frozen && `\nFrozen files: ${frozen}`}`,
    `Without the change: ${red}`,
    withoutLibraryFrames(output),
    green && `With the change: ${green}`,
    [...notes, ...gaps].join('\n'),
  );
}

/** What the reproduce stage found out, with any question that `<guidance>` then answered. */
export function testAuthorSays({ notes: { reproduce } }: State): Section {
  const asked = reproduce?.question && `It asked the maintainers: ${reproduce.question}`;
  return { tag: 'test_author_says', text: [reproduce?.summary, asked].filter(Boolean).join('\n') };
}

/** The tester's tests that a change has failed, and those that no longer count. */
export function testersTests(state: State): Section[] {
  const describe = ({ tests, files }: Challenge): string =>
    [
      `Failed on an earlier change: ${tests.map(({ name }) => name).join('; ')}`,
      ...files.map(({ path, content }) => `${path}:\n${content}`),
    ].join('\n\n');
  const overruled = state.challenges.flatMap(({ isOverruled, tests }) => (isOverruled ? tests : []));
  return [
    { tag: 'testers_tests', text: standingChallenges(state).map(describe).join('\n\n'), share: 0.15 },
    { tag: 'tests_ruled_wrong_which_you_may_ignore', text: overruled.map(({ name }) => name).join('\n') },
  ];
}

export function describeFinding({ severity, category, path, line, title, detail }: Finding): string {
  const place = path ? ` ${path}${line ? `:${line}` : ''}` : '';
  return `[${severity}, ${category}]${place} ${title}\n${detail}`.trim();
}

export function describeAttemptFailure(cause: AttemptFailure): string {
  switch (cause.type) {
    case 'failure':
      return `${cause.failure.summary}\n\n${cause.failure.detail}`;
    case 'objections':
      return cause.objections.map(({ check, finding }) => `From ${check}: ${describeFinding(finding)}`).join('\n\n');
    case 'dispute':
      return `The coder claims that a test is wrong: ${cause.reason}`;
    case 'weak-test':
      return `The change passed the frozen tests, but they proved nothing and were thrown out. ${cause.reason}`;
  }
}

/** The sections on the last attempt's failure. This attempt is meant to fix it. */
export function lastFailure(state: State): Section[] {
  const attempt = lastAttempt(state);
  if (!attempt) return [];
  const { cause, ruling, reflection, candidate } = attempt;
  const isUndone =
    candidate !== null && candidate.change.tree !== state.attemptBaseTree && state.attemptBaseTree === state.resetTree;
  return [
    {
      tag: 'last_attempt_failed',
      need: 'vital',
      text: `${describeAttemptFailure(cause)}${isUndone ? '\n\nThat change has been undone.' : ''}`,
    },
    {
      tag: 'arbiter_ruled',
      text: ruling && [ruling.reason, ...ruling.conditions.map((condition) => `- ${condition}`)].join('\n'),
    },
    { tag: 'likely_cause', text: reflection },
    { tag: 'values_at_failure', text: state.notes.debug },
    { tag: 'search_notes', text: state.notes.search, need: 'spare' },
  ];
}

/** For whoever makes the change: what this task has tried, and an earlier task on the same issue. */
export function earlierAttempts({ brief, state }: Task): Section {
  return {
    tag: 'earlier_attempts',
    text: [brief.tried, summariseAttempts(state.attempts)].filter(Boolean).join('\n\n'),
  };
}

/** A few lines for each attempt, so that none is made twice. */
export function summariseAttempts(attempts: readonly Attempt[]): string {
  return attempts
    .map(({ candidate, cause, reflection }, i) => {
      const tried = candidate ? `${candidate.change.title}. ${candidate.change.summary}` : 'No change.';
      const result =
        cause.type === 'objections'
          ? cause.objections
              .map(({ check, finding }) => `From ${check}: ${firstLine(describeFinding(finding))}`)
              .join('; ')
          : firstLine(describeAttemptFailure(cause));
      return [`${i + 1}. Tried: ${tried}`, `Result: ${result}`, reflection && `Cause: ${reflection}`]
        .filter(Boolean)
        .join('\n');
    })
    .join('\n\n');
}

function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? '';
}

/** Returns the last attempt's tree, and the prompt sections for a stage that investigates its failure. */
export async function failedAttemptContext({
  task,
  state,
  mirror,
}: StageContext): Promise<{ tree: string; sections: Section[] }> {
  const attempt = lastAttempt(state);
  if (!attempt) throw new Error('A stage investigated a failure before any attempt had ended.');
  const { startTree } = pinsOf(state);
  const tree = attempt.candidate?.change.tree ?? startTree;
  return {
    tree,
    sections: [
      ...request(task),
      { ...measured(state), need: 'spare' },
      { tag: 'failed_change', text: await mirror.trees.diff(startTree, tree), share: 0.2 },
      { tag: 'failure', text: describeAttemptFailure(attempt.cause) },
      { tag: 'values_at_failure', text: state.notes.debug },
    ],
  };
}
