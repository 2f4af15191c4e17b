import { count } from '../../lib/format.ts';

// What guided mode says of its work. It is plain text, made inert by whatever shows it.

const MAX_TITLE_LENGTH = 72;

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

/** Guided mode cannot do this work, which goes to the tool loop. */
export interface Unserved {
  readonly status: 'unserved';
  readonly reason: string;
}

export function unserved(reason: string): Unserved {
  return { status: 'unserved', reason };
}
