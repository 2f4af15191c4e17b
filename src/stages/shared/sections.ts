import type { Section } from '../../agent/sections.ts';
import type { FrozenTests, RedTest } from '../../domain/evidence.ts';
import type { Finding } from '../../domain/finding.ts';
import type { Attempt, Setback, State } from '../../domain/state.ts';
import type { Task } from '../../domain/task.ts';
import { dispatchContext } from '../../report/dispatch.ts';
import { testAdvice } from '../../report/facts.ts';
import type { Project } from '../../toolchains/project.ts';

/** What was asked for. Every prompt has it. */
export function request({ brief, state }: Task): Section[] {
  const remarks = brief.remarks.map(({ id, path, lines, text }) => {
    return `Comment ${id} on ${path}${lines ? `:${lines.to}` : ''}\n${text}`;
  });
  const isPull = state.kind === 'review';
  return [
    { tag: isPull ? 'pull_request' : 'issue', text: `${brief.title}\n\n${brief.body}`, share: 0.15 },
    { tag: 'comments', text: brief.discussion },
    { tag: 'guidance', text: [...state.guidance, ...remarks].join('\n\n'), share: 0.2 },
  ];
}

/** What earlier stages found out. */
export function findingsSoFar({ notes }: State): Section[] {
  const located = notes.located.map(({ path, snippet, definitions }) => {
    const names = definitions.map(({ name, from, to }) => `${name} ${from}-${to}`).join(', ');
    return `${path}${names && ` (${names})`}${snippet && `\n${snippet}\n`}`;
  });
  const steps = notes.plan?.steps.map((step, i) => `${i + 1}. ${step}`) ?? [];
  return [
    { tag: 'specialist_advice', text: notes.recall?.specialist?.instructions },
    { tag: 'learned_in_this_repository', text: notes.recall && dispatchContext(notes.recall), share: 0.15 },
    { tag: 'likely_files', text: located.join('\n') },
    { tag: 'research', text: notes.research },
    { tag: 'plan', text: notes.plan && [notes.plan.approach, ...steps].join('\n') },
  ];
}

/** For the stages that run tests. */
export function unreliableTests({ notes }: State): Section {
  return { tag: 'unreliable_tests', text: notes.facts && testAdvice(notes.facts) };
}

export function environment(project: Project, testFiles: readonly string[]): Section {
  const some = testFiles.length > 0 ? project.commandFor(testFiles) : null;
  const lines = [
    `${project.description}. Dependencies are installed. There is no network.`,
    project.testCommand ? `All tests: ${project.testCommand}` : 'The repository has no tests to run.',
    some && some !== project.testCommand ? `Some tests: ${some}` : null,
  ];
  return { tag: 'environment', text: lines.filter(Boolean).join('\n') };
}

/** Frames inside libraries and the runtime are most of a stack, and tell nothing about the repository. */
export function describeRed({ name, message }: RedTest): string {
  const isForeign = (line: string): boolean =>
    /^\s*at /.test(line) && /node_modules\/|[( ]node:|<anonymous>\)?$/.test(line);
  return [name, ...message.split('\n').filter((line) => !isForeign(line))].join('\n');
}

export function describeFrozen({ tests, files, output }: FrozenTests): string {
  const failures = tests.length > 0 ? tests.map(describeRed) : [output];
  const code = files.map(({ path, hunks }) => `Added to ${path}:\n${hunks.join('...\n')}`);
  return [...code, 'On the base commit they fail like this:', ...failures].join('\n\n');
}

export function describeFinding({ severity, category, path, line, title, detail }: Finding): string {
  const place = path ? ` ${path}${line ? `:${line}` : ''}` : '';
  return `[${severity}, ${category}]${place} ${title}\n${detail}`.trim();
}

export function describeSetback(setback: Setback): string {
  switch (setback.type) {
    case 'failure':
      return `${setback.failure.summary}\n\n${setback.failure.detail}`;
    case 'objections':
      return setback.objections.map(({ check, finding }) => `From ${check}: ${describeFinding(finding)}`).join('\n\n');
    case 'dispute':
      return `The coder holds that a frozen test is wrong: ${setback.reason}`;
  }
}

/** A few lines for each attempt, so that none is made twice. */
export function digest(attempts: readonly Attempt[]): string {
  return attempts
    .map(({ candidate, setback, reflection }, i) => {
      const tried = candidate ? `${candidate.change.title}. ${candidate.change.summary}` : 'No change.';
      const result = describeSetback(setback).split('\n', 1)[0];
      return [`${i + 1}. Tried: ${tried}`, `Result: ${result}`, reflection && `Cause: ${reflection}`]
        .filter(Boolean)
        .join('\n');
    })
    .join('\n\n');
}
