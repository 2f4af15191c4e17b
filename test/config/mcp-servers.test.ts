import { mcpServersSchema, toMcpServers } from '../../src/config/mcp-servers.ts';
import { parseYaml } from '../../src/config/yaml.ts';

test('a server needs a command and stages, and is read leniently', () => {
  const text =
    'serena:\r\n  Command: " serena "\r\n  args: [--port, 80]\r\n  stages: [Code]\r\n  keeps: [./.serena]\r\n';
  expect(toMcpServers(parseYaml(text, mcpServersSchema).value)).toEqual([
    {
      ...{ name: 'serena', argv: ['serena', '--port', '80'], provided: ['serena'], env: {}, stages: ['code'] },
      ...{ tools: null, keeps: ['.serena'], timeoutMs: 60_000 },
    },
  ]);
});

test.each([
  ['a_b: { command: x, stages: [code] }', /letters, digits and dashes/],
  ['a: { command: x --flag, stages: [code] }', /under `args`/],
  ['a: { command: ./in-the-checkout, stages: [code] }', /absolute path/],
  ['a: { command: x, stages: [triage] }', /research/],
  ['a: { command: x, stages: [code], keeps: ["*"] }', /plain path/],
  ['a: { command: x, stages: [code], keeps: [a/../..] }', /plain path/],
])('%s is refused', (text, cure) => {
  expect(parseYaml(text, mcpServersSchema).faults[0].message).toMatch(cure);
});
