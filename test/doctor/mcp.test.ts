import { examineServers, examineServerUse } from '../../src/features/mcp/doctor.ts';
import { useModels } from '../stages/bench.ts';
import { sampleServer } from '../support/mcp/servers.ts';
import { neverAborted, useSandbox } from '../support/sandbox.ts';

const [sandboxes, startScript] = [useSandbox(), useModels()];

test("lists a server's tools, or says why it does not start", async () => {
  const servers = [sampleServer({ tools: ['read', 'put'] }), sampleServer({ name: 'gone', command: 'no-such-server' })];
  const finding = expect.stringMatching(/^It gives 2 of its 8 tools to code\. .*`trusted: true`/);
  expect(await examineServers(servers, startScript().models, sandboxes, neverAborted)).toMatchObject([
    { subject: 'MCP server sample', status: 'ok', finding, detail: 'read\nput' },
    { subject: 'MCP server gone', status: 'warning', finding: expect.stringMatching(/no-such-server: not found/) },
  ]);
});

test('warns of the stages in which guided mode or another agent leaves a server unused', () => {
  const findings = (variables, hasCoder) =>
    examineServerUse([sampleServer()], startScript(variables).models, hasCoder).map(({ finding }) => finding);
  expect(findings({}, false)).toEqual([]);
  expect(findings({}, true)).toEqual(['Its tools are not offered in code (AGENT_CODER does that stage).']);
  expect(findings({ AGENT_MODEL_MODE: 'guided' }, false)).toEqual([expect.stringContaining('is guided')]);
});
