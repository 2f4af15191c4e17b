import type { IgnoreReason } from '../../store/ignored.ts';

interface Explanation {
  /** Also the name in the filter. */
  readonly title: string;
  /** What happened, and then the remedy. Backticks mark code. */
  explain(names: readonly string[]): string;
}

const fixed = (title: string, text: string): Explanation => ({ title, explain: () => text });

export const EXPLANATIONS: Record<IgnoreReason, Explanation> = {
  'not-writer': fixed(
    'No write access',
    'Only someone who can write to the repository starts work. Ask such a person to repeat the request.',
  ),
  'not-listed': fixed(
    'Not in allowed_users',
    'The sender is not among the `allowed_users` in `agent.yml`. Add them there, or let someone on that list ask.',
  ),
  'low-role': {
    title: 'Role below min_role',
    explain: ([role]) => `\`agent.yml\` says \`min_role: ${role}\`. Lower that, or let someone with that role ask.`,
  },
  bot: fixed('Sent by a bot', 'Bots and Apps never start work. A person with write access must ask.'),
  'wrong-label': {
    title: 'Wrong label',
    explain: ([given, label]) => `The label \`${given}\` starts nothing here. Add \`${label}\` instead.`,
  },
  closed: fixed(
    'Already closed',
    'The issue or pull request was closed. Reopen it, then repeat the command, or remove the label and add it again.',
  ),
  edited: fixed('Edited comment', 'Only new comments are read as requests. Post it as a new comment.'),
  'not-update': fixed(
    'Label on a pull request',
    "The label works on issues and on a bot's dependency update. On this pull request, comment `/agent review` or `/agent fix`.",
  ),
  disabled: fixed('Turned off', '`agent.yml` says `enabled: false`. Remove that line, then ask again.'),
  'invalid-settings': {
    title: 'Invalid settings',
    explain: ([place = 'agent.yml']) =>
      `There is an error in \`${place}\`. Correct it on the default branch, then ask again. \`/agent doctor\` lists the errors.`,
  },
  owner: fixed(
    'Owner not allowed',
    "The repository's owner is not in `AGENT_ALLOWED_OWNERS`. To serve it, add the owner and restart, then ask again.",
  ),
  paused: fixed(
    'Paused',
    'All work was paused, so the request was queued. It starts by itself when the operator resumes work.',
  ),
  repeat: fixed(
    'Already asked for',
    'The same work was already running or queued. Wait for it, or comment `/agent stop` and ask again.',
  ),
  stopped: fixed('Stopped', 'The work was stopped before this request was read. Ask again if it is still wanted.'),
  'too-many': fixed('Too many requests', 'Too many requests were already queued here. Ask again when they are done.'),
  outdated: fixed(
    'Outdated commit',
    'The pull request had a newer commit by then, or was closed. To check its present state, comment `/agent review`.',
  ),
  'late-answer': fixed(
    'No longer waiting',
    'The task had moved on before this reply was read, as when another reply came first. To give it guidance, comment `/agent retry <guidance>`.',
  ),
  waiting: fixed(
    'A task was waiting',
    'CI failed, but a repair would have replaced a task that waits for a person. Answer that task first.',
  ),
  repaired: fixed(
    'Already repaired once',
    "Failing CI starts one repair of a bot's update, and this one has had it. For another, comment `/agent retry`.",
  ),
  'red-on-base': fixed(
    'No new CI failure',
    'What failed also fails on the base commit, or has passed since. To repair it anyway, comment `/agent fix` and name it.',
  ),
  refused: fixed(
    'GitHub refused',
    "GitHub refused access to the issue or the repository. Check that both exist and that the App's installation includes it, then ask again.",
  ),
};
