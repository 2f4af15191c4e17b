import { fileURLToPath } from 'node:url';
import { mcpServersSchema, toMcpServers } from '../../../src/config/mcp-servers.ts';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The sample server, which makes `files` as it starts. */
export function sampleServer({ name = 'sample', files = [], ...fields } = {}) {
  const sample = { command: 'node', args: [at('server.mjs'), ...files], paths: [at('.'), at('../../../node_modules')] };
  const [server] = toMcpServers(mcpServersSchema.parse({ [name]: { ...sample, stages: ['code'], ...fields } }));
  return server;
}

export const scriptServer = (script, fields) => sampleServer({ command: 'sh', args: ['-c', script], ...fields });
