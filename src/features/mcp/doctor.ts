import type { Models } from '../../agent/model/types.ts';
import { room } from '../../agent/sections.ts';
import type { McpServer } from '../../config/mcp-servers.ts';
import type { SandboxProvider } from '../../sandbox/types.ts';
import type { Diagnosis } from '../../store/readiness-types.ts';
import { describeTrouble } from './messages.ts';
import { Allowance, WINDOW_SHARE } from './selection.ts';

const MISSING_CURE =
  'Install it where Redgreen runs, or in the container image, and list what else it needs under `paths`.';

/** Starts each server in an empty box, and lists the tools that the smallest window among its stages gets. */
export async function examineServers(
  servers: readonly McpServer[],
  models: Models,
  sandboxes: SandboxProvider,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  for (const server of servers) {
    const rooms = server.stages.map((stage) =>
      room(models.pick({ taskId: 'doctor', stage, tier: 'primary' }), WINDOW_SHARE),
    );
    diagnoses.push(await examineServer(server, new Allowance(Math.min(...rooms)), sandboxes, signal));
  }
  return diagnoses;
}

async function examineServer(
  server: McpServer,
  allowance: Allowance,
  sandboxes: SandboxProvider,
  signal: AbortSignal,
): Promise<Diagnosis> {
  const { Connection } = await import('./connection.ts');
  await using held = new AsyncDisposableStack();
  const sandbox = held.adopt(await sandboxes.open(signal), (it) => it.close());
  const listed = await held.use(new Connection(sandbox, server, signal)).open();

  const subject = `MCP server ${server.name}`;
  if (!listed.ok) {
    const cure = listed.failure.type === 'missing' ? MISSING_CURE : 'Its stages will go on without it.';
    return { subject, status: 'warning', finding: `It ${describeTrouble(listed.failure)}`, cure };
  }
  const { offered, troubles } = allowance.select(server, listed.value);
  const gives = `It gives ${offered.length} of its ${listed.value.length} tools to ${server.stages.join(', ')}.`;
  return {
    subject,
    status: troubles.length > 0 ? 'warning' : 'ok',
    finding: [gives, ...troubles.map((trouble) => `It ${describeTrouble(trouble)}`)].join(' '),
    detail: offered.map(({ original }) => original).join('\n'),
  };
}

/** Servers join only Redgreen's own tool loop, so this warns of each that is listed for a stage without one. */
export function examineServerUse(servers: readonly McpServer[], models: Models, hasCoder: boolean): Diagnosis[] {
  const whyUnused = (stage: string): string[] => {
    if (stage === 'code' && hasCoder) return ['code (AGENT_CODER does that stage)'];
    const { name, mode } = models.pick({ taskId: 'doctor', stage, tier: 'primary' });
    return mode === 'guided' ? [`${stage} (${name} is guided)`] : [];
  };
  return servers.flatMap(({ name, stages }): Diagnosis[] => {
    const unused = stages.flatMap(whyUnused).join(', ');
    const [finding, cure] = [`Its tools are not offered in ${unused}.`, 'Take that out of its `stages`.'];
    return unused ? [{ subject: `MCP server ${name}`, status: 'warning', finding, cure }] : [];
  });
}
