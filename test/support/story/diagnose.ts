// What a developer needs to see when a scenario fails.
import { indent } from './text.ts';

const LOG_LINES = 40;

const clip = (text, length = 300) => {
  const line = String(text ?? '').replace(/\s+/g, ' ');
  return line.length > length ? `${line.slice(0, length)}…` : line;
};
const section = (title, lines) => (lines.length ? [`${title}:`, indent(lines.join('\n'))] : []);

function shown({ record }) {
  const thread = (item) => [
    `${item.head ? `${item.draft ? 'draft ' : ''}pull request` : 'issue'} ${record.name}#${item.number} (${item.state}) ${clip(item.title)}`,
    ...item.comments.slice(-6).map(({ user, body }) => `  ${user?.login}: ${clip(body)}`),
  ];
  return [
    ...record.issues.flatMap(thread),
    ...record.pushes
      .filter(({ byBot }) => byBot)
      .map(({ ref, after, forced }) => `${forced ? 'forced ' : ''}push to ${ref}: ${after?.slice(0, 7)}`),
    ...record.checks.map(
      (run) =>
        `check ${run.name} on ${run.sha.slice(0, 7)}: ${run.conclusion ?? run.status}. ${clip(run.output.title)}`,
    ),
  ];
}

export function diagnose({ github, model, app }) {
  const refused = github.requests.filter(
    ({ status, path }) => status >= 400 && !(status === 404 && path.includes('/contents/')),
  );
  const isOurs = ({ payload }) => github.repos.some(({ record }) => record.id === payload.repository?.id);
  const undelivered = github.hooks.log.filter((delivery) => delivery.status >= 400 && isOurs(delivery));
  return [
    ...section('GitHub shows', github.repos.flatMap(shown)),
    ...section(
      'GitHub refused',
      refused
        .slice(-5)
        .map(
          ({ method, path, status, reply }) =>
            `${method} ${path}: ${status} ${clip(reply?.errors?.[0].message ?? reply?.message)}`,
        ),
    ),
    ...section(
      'Webhooks that failed',
      undelivered.slice(-5).map(({ event, status }) => `${event}: ${status}`),
    ),
    `Stages that called the scripted model: ${clip(model.stages.join(' → '), 600) || 'none'}`,
    ...section(
      'The model refused',
      model.requests
        .filter(({ refusal }) => refusal)
        .slice(-3)
        .map(({ stage, refusal }) => `${stage}: ${refusal.body.error.message}`),
    ),
    ...section(
      'Last tool results',
      model.requests
        .filter(({ results }) => results.length)
        .slice(-3)
        .map(({ stage, results }) => `${stage}: ${clip(results.at(-1).content)}`),
    ),
    ...section(
      "Redgreen's log",
      app.log
        .split('\n')
        .filter(Boolean)
        .slice(-LOG_LINES)
        .map((line) => clip(line, 1500)),
    ),
  ].join('\n');
}
