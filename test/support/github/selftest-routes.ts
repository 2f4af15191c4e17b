// What only `redgreen selftest` asks of GitHub: re-running a check, and rendering Markdown.
import { APP, byId, demand, Reply, refusal, routes } from './basics.ts';
import * as checkJson from './json/checks.ts';

function rerequest({ repo, sender, id }) {
  const run = byId(repo.checks, id);
  if (run.suite.app !== APP) throw refusal(403, 'Resource not accessible by integration');
  demand(run.status === 'completed', 'This check run is not rerequestable');
  repo.emit('check_run', sender, { action: 'rerequested', check_run: checkJson.checkRun(repo, run) });
  return {};
}

/** Only mentions are rendered, and only in the mode that comments use. */
function render({ body: { text, mode } }) {
  const html = mode === 'gfm' ? text.replaceAll(/\B@[\w-]+/g, '<a class="user-mention notranslate">$&</a>') : text;
  return new Reply(200, Buffer.from(`<p>${html}</p>`), { 'content-type': 'text/html;charset=utf-8' });
}

export const selftestRoutes = [
  ...routes('checks', { 'POST /check-runs/:id/rerequest': rerequest }),
  ...routes('nothing', { 'POST /markdown': render }, ''),
];
