// Clone, fetch and push, by bridging to `git http-backend`.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { readBody } from '../http.ts';
import { bareEnv } from '../shell.ts';
import { authorise } from './auth.ts';
import { APP, Reply, refusal } from './basics.ts';

export const GIT_PATH = /^\/([^/]+)\/([^/]+?)(?:\.git)?(\/info\/refs|\/git-upload-pack|\/git-receive-pack)$/;

export async function serveGit(github, { request, url, bytes, entry }) {
  const [, owner, name, service] = GIT_PATH.exec(url.pathname);
  const repo = github.findRepo(owner, name);
  entry.repo = repo;
  const pushing = request.url.includes('git-receive-pack');
  const { token } = github.auth.identify(request.headers.authorization);
  if (!token && (pushing || !repo?.parent)) throw refusal(401, 'Requires authentication');
  authorise(token, repo, ['contents'], pushing ? 'write' : 'read');

  const env = {
    ...bareEnv(github.dir),
    GIT_PROJECT_ROOT: github.dir,
    GIT_HTTP_EXPORT_ALL: '1',
    REMOTE_USER: 'app',
    PATH_INFO: `/${path.basename(repo.git.dir)}${service}`,
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'] ?? '',
    CONTENT_LENGTH: String(bytes.length),
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
    GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
  };
  const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  backend.stdin.on('error', () => {}).end(bytes);
  const output = await readBody(backend.stdout);
  if (service === '/git-receive-pack') repo.noticePushes(APP.bot);

  const split = output.indexOf('\r\n\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(
    output
      .subarray(0, split)
      .toString()
      .split('\r\n')
      .map((line) => line.split(': ')),
  );
  return new Reply(parseInt(Status, 10), output.subarray(split + 4), headers);
}
