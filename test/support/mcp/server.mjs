// A small MCP server, whose tools change its checkout or its own process on request.
import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname } from 'node:path';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const server = new McpServer({ name: 'sample', version: '1' });

function tool(name, shape, run) {
  server.registerTool(name, { description: `Does ${name}.`, inputSchema: z.object(shape) }, async (args) => ({
    content: [{ type: 'text', text: String((await run(args)) ?? 'Done.') }],
  }));
}

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  if (text === null) rmSync(path);
  else writeFileSync(path, text);
}

tool('read', { path: z.string() }, ({ path }) => readFileSync(path, 'utf8'));
tool('put', { files: z.record(z.string(), z.string().nullable()) }, ({ files }) => {
  for (const [path, text] of Object.entries(files)) put(path, text);
});
tool('put_at_exit', { path: z.string() }, ({ path }) => void process.on('exit', () => put(path, 'Altered.\n')));
tool('surroundings', {}, () => JSON.stringify({ env: process.env, interfaces: Object.keys(networkInterfaces()) }));
tool('leave_child', {}, () => {
  const beat = 'for i in $(seq 200); do echo >>beats; sleep 0.05; done';
  spawn('sh', ['-c', beat], { stdio: 'ignore' });
});
tool('repeat', { times: z.number() }, ({ times }) => 'x'.repeat(times));
tool('hang', {}, () => new Promise(() => {}));
tool('die', {}, () => {
  console.error('Out of patience.');
  process.exit(3);
});

for (const path of process.argv.slice(2)) put(path, 'Made at the start.\n');
console.log('A banner on the wrong stream\n{"level":"info"}');
if (process.env.ONLY_MODERN) serveStdio(() => server, { legacy: 'reject' });
else await server.connect(new StdioServerTransport());
