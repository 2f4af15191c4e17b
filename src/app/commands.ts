import * as learning from '../features/learning/github.ts';
import { specialists } from '../features/specialists/github.ts';
import type { Command } from '../hosts/github/commands/command.ts';
import * as control from '../hosts/github/commands/control.ts';
import { doctor } from '../hosts/github/commands/doctor.ts';
import * as work from '../hosts/github/commands/work.ts';

/** Returns every `/agent` command, in the order in which `/agent help` lists them. */
export function createCommands(options: { readonly learningUsd: number }): Command[] {
  return [
    work.fix,
    work.retry,
    control.stop,
    work.plan,
    control.approve,
    control.publish,
    work.review,
    work.update,
    work.ask,
    learning.remember,
    learning.forget,
    learning.learnings,
    control.status,
    specialists(options),
    doctor,
    control.help,
  ];
}
