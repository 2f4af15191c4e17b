// The commands that start a task.
import { REPLIES } from '../../../messages/replies.ts';
import { type Command, requestOnBase, requestWork } from './command.ts';

export const fix: Command = {
  name: 'fix',
  args: '[--base <branch>] [notes]',
  description: 'Starts a task. On a pull request, adds a commit',
  allowedOn: 'issues-and-pulls',
  run: (invocation) => requestOnBase(invocation, { type: 'start', kind: null }),
};

export const retry: Command = {
  name: 'retry',
  args: '[--base <branch>] [guidance]',
  description: 'Resumes or restarts the task. On a pull request, revises it, or with no guidance checks it again',
  allowedOn: 'issues-and-pulls',
  run: (invocation) => requestOnBase(invocation, { type: 'retry' }),
};

export const plan: Command = {
  name: 'plan',
  args: '[--base <branch>] [notes]',
  description: 'Posts a plan, and changes nothing until it is approved',
  allowedOn: 'issues',
  run: (invocation) => requestOnBase(invocation, { type: 'start', kind: null, planFirst: true }),
};

export const review: Command = {
  name: 'review',
  description: 'Runs the checks on a pull request',
  allowedOn: 'issues-and-pulls',
  run: (invocation) => requestWork(invocation, { type: 'start', kind: 'review' }),
};

export const update: Command = {
  name: 'update',
  description: 'Merges the base into a pull request',
  allowedOn: 'issues-and-pulls',
  run: (invocation) => requestWork(invocation, { type: 'start', kind: 'update' }),
};

export const ask: Command = {
  name: 'ask',
  args: '<question>',
  description: 'Answers from the code',
  allowedOn: 'issues-and-pulls',
  run: async (invocation) =>
    invocation.words ? requestWork(invocation, { type: 'start', kind: 'question' }) : REPLIES.noQuestion,
};
