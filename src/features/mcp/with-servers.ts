import type { Conclusion } from '../../agent/converse.ts';
import type { Tool } from '../../agent/tool.ts';
import type { StageContext } from '../../stages/context.ts';
import type { Workplace } from './workplace.ts';

/** Holds a conversation with the tools of the stage's MCP servers, which live no longer than it does. */
export async function withServers<T>(
  context: StageContext,
  workplace: Workplace | undefined,
  talk: (tools: readonly Tool[]) => Promise<Conclusion<T>>,
): Promise<Conclusion<T>> {
  const servers = context.services.mcp?.filter(({ stages }) => stages.includes(context.stage)) ?? [];
  if (!workplace || servers.length === 0) return talk([]);

  // The SDK is slow to load, and most operators list no server.
  const { McpSession } = await import('./session.ts');
  await using crew = await McpSession.gather(context, workplace, servers);
  const conclusion = await talk(await crew.start());
  const isSound = await crew.dismiss();
  return isSound || conclusion.status === 'errored' ? conclusion : talk([]);
}
