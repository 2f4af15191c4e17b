import type { Models } from '../../agent/model/types.ts';
import { charBudget } from '../../agent/sections.ts';
import type { McpServer } from '../../config/mcp-servers.ts';
import type { SandboxProvider } from '../../sandbox/types.ts';
import type { Diagnosis } from '../../store/readiness.ts';
import { describeProblem } from './incidents.ts';
import { ToolBudget, WINDOW_SHARE } from './selection.ts';

const MISSING_REMEDY =
  'Install it where Redgreen runs, or in the container image, and list what else it needs under `paths`.';
const APPROVAL_NOTE = "Its results count as an outsider's text for `push_approval`, unless it has `trusted: true`.";

/** Starts each server in an empty sandbox, and lists the tools that fit the smallest window among its stages. */
export async function examineServers(
  servers: readonly McpServer[],
  models: Models,
  sandboxes: SandboxProvider,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  for (const server of servers) {
    const budgets = server.stages.map((stage) =>
      charBudget(models.pick({ taskId: 'doctor', stage, tier: 'primary' }), WINDOW_SHARE),
    );
    diagnoses.push(await examineServer(server, new ToolBudget(Math.min(...budgets)), sandboxes, signal));
  }
  return diagnoses;
}

async function examineServer(
  server: McpServer,
  budget: ToolBudget,
  sandboxes: SandboxProvider,
  signal: AbortSignal,
): Promise<Diagnosis> {
  const { Connection } = await import('./connection.ts');
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.adopt(await sandboxes.open(signal), (it) => it.close());
  const listed = await stack.use(new Connection(sandbox, server, signal)).open();

  const subject = `MCP server ${server.name}`;
  if (!listed.ok) {
    const cure = listed.failure.type === 'missing' ? MISSING_REMEDY : 'Its stages will go on without it.';
    return { subject, status: 'warning', finding: `It ${describeProblem(listed.failure)}`, cure };
  }
  const { offered, problems } = budget.select(server, listed.value);
  const summary = `It gives ${offered.length} of its ${listed.value.length} tools to ${server.stages.join(', ')}.`;
  const approval = server.isTrusted ? [] : [APPROVAL_NOTE];
  return {
    subject,
    status: problems.length > 0 ? 'warning' : 'ok',
    finding: [summary, ...problems.map((problem) => `It ${describeProblem(problem)}`), ...approval].join(' '),
    detail: offered.map(({ original }) => original).join('\n'),
  };
}

/** Warns about servers listed for a stage that does not run Redgreen's own tool loop, since nothing else uses them. */
export function examineServerUse(servers: readonly McpServer[], models: Models, hasCoder: boolean): Diagnosis[] {
  const whyUnused = (stage: string): string[] => {
    if (stage === 'code' && hasCoder) return ['code (AGENT_CODER does that stage)'];
    const { name, mode } = models.pick({ taskId: 'doctor', stage, tier: 'primary' });
    return mode === 'guided' ? [`${stage} (${name} is guided)`] : [];
  };
  return servers.flatMap(({ name, stages }): Diagnosis[] => {
    const unused = stages.flatMap(whyUnused).join(', ');
    const [finding, cure] = [`Its tools are not offered in ${unused}.`, 'Remove that from its `stages`.'];
    return unused ? [{ subject: `MCP server ${name}`, status: 'warning', finding, cure }] : [];
  });
}
