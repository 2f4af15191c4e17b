import type { SettingsFault } from '../../../config/agent-file.ts';
import type { ActionResult } from '../../../web/ports/dashboard.ts';
import { MAX_PENDING } from '../webhooks/repeats.ts';

const done = (message: string): ActionResult => ({ ok: true, message });
const refused = (message: string): ActionResult => ({ ok: false, message });

/** What the dashboard's buttons answer, in plain text. */
export const RESULTS = {
  retry: {
    new: done('The retry is queued.'),
    repeat: done('That is already queued or under way.'),
    'too-many': refused(`${MAX_PENDING} requests are already waiting here. Ask again when they are done.`),
  },
  stopping: done('The task is being stopped.'),
  checking: done('The check is queued.'),
  permitted: done('You may do that.'),
  ended: refused('The task has ended already.'),
  superseded: refused('A later task has taken the place of this one. Retry that one.'),
  isQuestion: refused('A question is not retried. Ask it again on GitHub, with /agent ask.'),
  notFromGitHub: refused('This task was started from the command line, and is steered there.'),
  notServed: refused("The repository's owner is not in AGENT_ALLOWED_OWNERS."),
  notPermitted: refused(
    "This repository's agent.yml does not let you do that: see enabled, min_role and allowed_users.",
  ),
  outOfReach: refused('The issue is gone, or the App has lost its access to the repository.'),
  outage: refused('GitHub does not answer. Try again in a moment.'),
  faulty: ([fault]: readonly SettingsFault[]): ActionResult => {
    const where = [fault?.file, fault?.line && `line ${fault.line}`, fault?.key].filter(Boolean).join(', ');
    return refused(`The settings have a fault, so nothing was done. ${where}: ${fault?.message}`);
  },
} as const;
