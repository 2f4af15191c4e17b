import { z } from 'zod';
import type { McpServer } from '../../config/mcp-servers.ts';
import type { Ask, Feature, Question, StageContext } from '../../core/runner/stage.ts';
import { defineNote } from '../../core/task/notes.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import type { State } from '../../core/task/state.ts';
import { describeIncidents, type McpIncident, mcpIncidentSchema } from './incidents.ts';

const MAX_INCIDENTS = 100;

/** What went wrong with MCP servers, for the status comment. */
const incidents = defineNote('mcp', z.array(mcpIncidentSchema));

/** Adds the tools of a stage's MCP servers to its conversation. The servers stop when the conversation ends. */
export function mcp(allServers: readonly McpServer[]): Feature {
  return {
    async wrapAsk<T>(context: StageContext, question: Question<T>, ask: Ask): Promise<Outcome<T>> {
      const servers = allServers.filter(({ stages }) => stages.includes(context.stage));
      if (!question.toolScope || servers.length === 0) return ask(question);
      // Import on demand, because the SDK is slow to load and most operators list no server.
      const { McpSession } = await import('./session.ts');
      const report = (incident: McpIncident): Promise<void> =>
        context.saveNotes((state) => incidents.write(withIncident(state, incident)));
      await using session = await McpSession.create(context, question.toolScope, servers, report);
      const outcome = await ask({ ...question, tools: [...question.tools, ...(await session.start())] });
      const isUntainted = await session.stop();
      return isUntainted || outcome.status === 'errored' ? outcome : ask(question);
    },
    notices: ({ state }) => describeIncidents(incidents.read(state) ?? []).map((text) => ({ text, isWarning: true })),
  };
}

/** Keeps the first incident of each kind for each server and stage. */
function withIncident(state: State, incident: McpIncident): McpIncident[] {
  const known = incidents.read(state) ?? [];
  const isNew = known.length < MAX_INCIDENTS && !known.some((other) => kindOf(other) === kindOf(incident));
  return isNew ? [...known, incident] : known;
}

function kindOf({ server, stage, trouble }: McpIncident): string {
  return [server, stage, trouble.type === 'withheld' ? trouble.why : trouble.type].join();
}
