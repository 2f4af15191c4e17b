import { Connection } from '../../../src/features/mcp/connection.ts';
import { sampleServer, scriptServer } from '../../support/mcp/servers.ts';
import { neverAborted, sh, useSandbox } from '../../support/sandbox.ts';

const sandboxes = useSandbox();
const unisolated = useSandbox({ kind: 'none' });

async function connect(server, { signal = neverAborted, where = sandboxes } = {}) {
  const sandbox = await where.open(signal);
  const connection = new Connection(sandbox, server, signal);
  return { sandbox, connection, opened: await connection.open() };
}

test('a server shares the files of a restored sandbox, and gets no network and only its own variables', async () => {
  const key = { repositoryId: 'mcp', name: 'installed' };
  const first = await sandboxes.open(neverAborted);
  await sh(first, 'printf frozen >old');
  await first.snapshot(key);
  const sandbox = await sandboxes.restore(key, neverAborted);
  await using connection = new Connection(sandbox, sampleServer({ env: { LEVEL: 3 } }), neverAborted);
  await connection.open();

  await sh(sandbox, 'cat old old >new');
  expect(await connection.call('read', { path: 'new' })).toEqual({ ok: true, value: 'frozenfrozen' });
  expect((await connection.call('read', { path: 7 })).value).toMatch(/^The tool failed/);
  expect((await connection.call('absent', {})).value).toMatch(/^The tool failed/);
  const { env, interfaces } = JSON.parse((await connection.call('surroundings', {})).value);
  expect(interfaces).toEqual(['lo']);
  expect(Object.keys(env).sort().join(' ')).toBe('HOME LANG LEVEL PATH PWD USER npm_config_update_notifier');
  expect(await connection.call('repeat', { times: 5_000_000 })).toEqual({
    ok: false,
    failure: { type: 'flooded', megabytes: 4 },
  });
});

test.each([
  ['in bubblewrap', sandboxes],
  ['without isolation', unisolated],
])('a server that does not exit is killed with its children, %s', async (_, where) => {
  const { sandbox, connection } = await connect(sampleServer(), { where });
  await connection.call('leave_child', {});
  await connection[Symbol.asyncDispose]();
  expect((await sh(sandbox, 'rm beats; sleep 0.2; ls')).stdout).toBe('');
  expect(connection.failure).toBeNull();
});

test('a call that hangs ends the server', async () => {
  const server = sampleServer();
  const { connection } = await connect(server);
  server.timeoutMs = 100;
  const failure = { type: 'hung', tool: 'hang', seconds: 0.1 };
  expect(await connection.call('hang', {})).toEqual({ ok: false, failure });
  expect(await connection.call('repeat', { times: 1 })).toEqual({ ok: false, failure });
});

test.each([
  [{ type: 'missing', said: expect.stringContaining('not found') }, sampleServer({ command: 'no-such-server' })],
  [{ type: 'died', exitCode: 2, said: 'Bad option' }, scriptServer("printf 'Bad\\0 option' >&2; exit 2")],
  [{ type: 'hung', tool: null, seconds: 0.2 }, scriptServer('sleep 20', { seconds: 0.2 })],
  [
    { type: 'garbled', said: expect.any(String) },
    scriptServer(`read _; echo '{"jsonrpc":"2.0","id":0,"result":{}}'; cat >/dev/null`),
  ],
])('a start that fails says how: %j', async (failure, server) => {
  expect((await connect(server)).opened).toEqual({ ok: false, failure });
});

test("cancelling a task does not count as a server's failure", async () => {
  const controller = new AbortController();
  const sandbox = await sandboxes.open(controller.signal);
  const opening = new Connection(sandbox, scriptServer('touch up; sleep 20'), controller.signal).open();
  await sh(sandbox, 'until [ -e up ]; do sleep 0.02; done');
  controller.abort('Cancelled');
  await expect(opening).rejects.toBe('Cancelled');
});

test('a server that speaks only revision 2026-07-28 is used', async () => {
  const { connection, opened } = await connect(sampleServer({ env: { ONLY_MODERN: 1 } }));
  await using _ = connection;
  expect(opened.value.map(({ name }) => name)).toContain('repeat');
  expect(await connection.call('repeat', { times: 2 })).toEqual({ ok: true, value: 'xx' });
});

test.each([
  ['leads to the next page', { tools: [{ name: 'b', inputSchema: {} }] }, ['a', 'b']],
  ['that leads back ends the list', { tools: [{ name: 'a', inputSchema: {} }], nextCursor: '' }, ['a']],
])('an empty cursor %s', async (_, lastPage, names) => {
  const hello = { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } };
  const [first, ...pages] = [hello, { tools: [{ name: 'a', inputSchema: {} }], nextCursor: '' }, lastPage].map(
    (result, id) => `read _; echo '${JSON.stringify({ jsonrpc: '2.0', id, result })}'`,
  );
  const { opened } = await connect(scriptServer([first, 'read _', ...pages].join('\n')));
  expect(opened.value.map(({ name }) => name)).toEqual(names);
});
