/** The replies to mentions and to plain comments. */
export const CONVERSATION = {
  nothing: 'Noted. Redgreen found no question or request in that. For a change, comment `/agent fix <your words>`.',
  command:
    'Redgreen did nothing, since only a command can approve or stop its work: comment `/agent approve` or `/agent stop`. `/agent help` lists them all.',
  needsCommand: (name: string): string => `A mention approves nothing. To go ahead, comment \`/agent ${name}\`.`,
  answeredIn: (comment: number): string => `Answered in [another thread of this review](#discussion_r${comment}).`,
  needsMaintainer: (limit: number): string =>
    `Redgreen takes ${limit} answers from the issue's author. It now waits for a reply from someone with write access.`,
  lateAnswer:
    'The task had gone on before this reply was read, and does not use it. If it matters, someone with write access can comment `/agent retry <the words>`.',
  badBase: 'Put the name of a branch after `--base`, as in `/agent fix --base release/1.2`.',
};
