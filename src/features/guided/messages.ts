// What guided mode says of its work. It is plain text, made inert by whatever shows it.
import type { Notes } from '../../core/task/notes.ts';
import { count } from '../../messages/text.ts';

const MAX_TITLE_LENGTH = 72;

export const NO_EXPLORING = 'Guided mode does without exploring.';

/** Why guided mode cannot do a piece of work. */
export const UNSERVED = {
  conflict: 'there are merge conflicts to settle',
  kind: 'it serves only a fix or a feature that starts from an issue',
  unproven: 'there is no failing test to pick a sample with',
  tests: 'the tests may have to change',
  unlocated: 'no function was located',
  tooLong: "the located functions are too long for the model's window",
  noTestFile: 'no test was found to put a new one beside',
};

export function unguidedLines({ unguided = {} }: Notes): string[] {
  return Object.entries(unguided).map(([stage, reason]) => `${stage} used the tool loop, not guided mode: ${reason}.`);
}

export function guidedAccount(facts: {
  readonly verb: string;
  readonly issue: string;
  readonly name: string;
  readonly path: string;
  readonly remark: string;
  readonly samples: number;
}): { title: string; summary: string } {
  const { verb, issue, name, path, remark, samples } = facts;
  const titles = [
    `${verb}${issue.includes(name) ? '' : ` ${name}`}: ${issue.trim()}`,
    `${verb} ${name} in ${path}`,
    `${verb} ${name}`,
  ];
  const how = `Guided mode rewrote \`${name}\` in \`${path}\`, after drawing ${count(samples, 'sample')}.`;
  return {
    title: titles.find((title) => title.length <= MAX_TITLE_LENGTH) ?? `${verb} one function`,
    summary: `${remark}\n\n${how}`.trim(),
  };
}

export function noWinner(facts: {
  readonly samples: number;
  readonly ran: number;
  readonly tried: readonly string[];
  readonly tooLong: readonly string[];
}): string {
  const { samples, ran, tried, tooLong } = facts;
  const passedOver = tooLong.length > 0 ? ` Too long for the model's window: ${tooLong.join(', ')}.` : '';
  return `Guided mode found no change that passes the tests: it drew ${count(samples, 'sample')} for ${tried.join(', ')}, of which ${ran} could be run.${passedOver}`;
}
