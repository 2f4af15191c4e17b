// Makes one call of each kind to NAME.company.test. It is a program of its own, since network settings hold for a whole
// process. The services mostly refuse, so the test looks only at what arrives.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { createModels } from '../../src/agent/model/models.ts';
import { applyNetworkSettings } from '../../src/app/network.ts';
import { readModelCatalog } from '../../src/config/models.ts';
import { SonarApi } from '../../src/features/sonar/api.ts';
import { searxng } from '../../src/features/web-search/searxng.ts';
import { download } from '../../src/hosts/github/api/attachments.ts';
import { gitHubMaintainers } from '../../src/hosts/github/dashboard/sign-in.ts';
import { whyUnread } from '../../src/messages/attachments.ts';
import { Mirror } from '../../src/workspace/mirror.ts';

const at = (name, route = '') => `https://${name}.company.test${route}`;
const { signal } = new AbortController();

writeFileSync('identity', 'not-a-real-identity');
const account = { type: 'external_account', audience: 'redgreen', subject_token_type: 'jwt' };
writeFileSync(
  'google.json',
  JSON.stringify({ ...account, token_url: at('google', '/token'), credential_source: { file: 'identity' } }),
);
Object.assign(process.env, {
  // Neither SDK may look for a cloud's metadata server.
  AWS_EC2_METADATA_DISABLED: 'true',
  METADATA_SERVER_DETECTION: 'none',
  AWS_ENDPOINT_URL: at('sts'),
  AWS_REGION: 'eu-west-1',
  AWS_ROLE_ARN: 'arn:aws:iam::000000000000:role/redgreen',
  AWS_WEB_IDENTITY_TOKEN_FILE: 'identity',
  GOOGLE_APPLICATION_CREDENTIALS: 'google.json',
});
applyNetworkSettings('server');

function modelAt(url, api) {
  const catalog = readModelCatalog({
    ...process.env,
    AGENT_MODEL: 'claude',
    AGENT_MODEL_API: api,
    OPENAI_BASE_URL: url,
  });
  return createModels(catalog, []).pick({ taskId: 'task', stage: 'code', tier: 'primary' });
}

const ask = (url, api) => modelAt(url, api).complete({ messages: [{ role: 'user', text: 'Hi' }], tools: [], signal });

async function askThroughGateway() {
  const gateway = await modelAt(at('gateway', '/v1'), 'chat').openGateway([]);
  await using server = createServer((client) => gateway.accept(client)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await fetch(`http://127.0.0.1:${server.address().port}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${gateway.token}` },
    body: JSON.stringify({ model: gateway.modelId }),
  }).finally(() => gateway.close());
}

async function fetchSubmodule() {
  const mirror = new Mirror(`${process.cwd()}/mirror.git`);
  execFileSync('git', ['init', '--bare', '--quiet', mirror.git.dir]);
  await mirror.fetchSubmodule(at('submodule', '/acme/library.git'), '1'.repeat(40));
}

const upload = (name) => download(new URL(at(name, `/user-attachments/assets/${'0'.repeat(36)}`)), at(name), signal);
const github = { app: { webUrl: at('oauth') }, apiUrl: at('oauth', '/api/v3') };
const { signIn } = gitHubMaintainers(github, { clientId: 'id', clientSecret: 'secret' });

await Promise.allSettled([
  ask(at('anthropic'), 'messages'),
  ask(at('bedrock'), 'bedrock'),
  ask(at('vertex', '/v1/projects/acme/locations/global'), 'vertex'),
  ask(at('responses', '/v1'), 'responses'),
  askThroughGateway(),
  new SonarApi({ url: at('sonar'), token: 'token' }, {}, signal).createPrivateProject('scratch'),
  searxng(at('searxng'))('words', signal),
  signIn.identify({ callbackUrl: at('dashboard'), verifier: 'verifier' }, 'code'),
  upload('uploads'),
  fetchSubmodule(),
]);
console.log(whyUnread((await upload('forbidden')).unread));
