import { z } from 'zod';
import { head } from '../../agent/clip.ts';
import { defineTool, type Tool } from '../../agent/tool.ts';
import { argumentText, FILE_TIMEOUT_MS, failureReason } from '../../agent/tools/files.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { pinsOf } from '../../core/task/state.ts';
import { redact } from '../../lib/redact.ts';
import type { Shell } from '../../sandbox/types.ts';

const MAX_CAUSE_CHARS = 300;
const MAX_MATCHES = 40;
const NO_MATCH_EXIT_CODE = 1;
const HINT = 'Name a package, or give longer text.';
/** Includes git-ignored files, as dependencies are, but skips unreadable minified bundles and source maps. */
const RIPGREP_ARGV = [
  ...['rg', '--no-config', '--no-ignore', '--hidden', '--fixed-strings', '--smart-case', '--sort=path'],
  ...[
    '--with-filename',
    '--line-number',
    '--no-heading',
    '--color=never',
    '--max-columns=240',
    '--max-columns-preview',
  ],
  ...['--max-count=5', '--max-filesize=2M', '--glob=!*.map', '--glob=!*.min.*'],
];

const parameters = z.object({ query: z.string().trim().min(2).max(200) });

/** Tools that search issues, history and dependencies. They go beyond the files of `tree`, which the shell has checked out. */
export async function lookupTools(context: StageContext, shell: Shell, tree: string): Promise<Tool[]> {
  const { checkouts } = context;
  const tools = [issueTool(context), historyTool(context)];
  const { dependencyFolders } = await checkouts.project(tree);
  if (dependencyFolders.length > 0) tools.push(dependencyTool(shell, dependencyFolders));
  return tools.map((tool) => withErrorsAsText(tool, context));
}

function issueTool({ host, noteOutsiderText }: StageContext): Tool {
  return defineTool({
    name: 'search_issues',
    description: "Search this repository's issues and pull requests by keywords.",
    parameters,
    async run({ query }): Promise<string> {
      const hits = await host.searchIssues(query);
      if (hits.some(({ fromOutsider }) => fromOutsider)) await noteOutsiderText();
      return hits.map(({ number, state, title, excerpt }) => `#${number} (${state}) ${title}\n${excerpt}`).join('\n\n');
    },
  });
}

function historyTool({ mirror, state }: StageContext): Tool {
  return defineTool({
    name: 'search_history',
    description: 'Find commits whose message holds this exact text.',
    parameters,
    run: ({ query }) => mirror.history.search(pinsOf(state).start, query),
  });
}

/** Wraps a search tool so that an error or an empty result becomes a message, and the conversation continues. */
export function withErrorsAsText(tool: Tool, { secrets, signal }: StageContext): Tool {
  return {
    ...tool,
    async run(args): Promise<string> {
      try {
        return (await tool.run(args)) || 'Nothing found.';
      } catch (error) {
        signal.throwIfAborted();
        const cause = redact(error instanceof Error ? error.message : String(error), secrets);
        return `This source is not available, so try another. ${head(cause, MAX_CAUSE_CHARS)}`;
      }
    },
  };
}

const dependencyQuery = z.object({
  text: argumentText(200)
    .min(2)
    .regex(/^[^\r\n]*$/, 'must be one line'),
  package: z
    .string()
    .trim()
    .max(200)
    .regex(/^(?:@[\w.-]+\/)?\w[\w.-]*$/, "must be a package's name")
    .optional(),
});

export function dependencyTool(shell: Shell, folders: readonly string[]): Tool {
  return defineTool({
    name: 'search_dependencies',
    description: "Find exact text in the installed dependencies' code and docs, or in one package's.",
    parameters: dependencyQuery,
    howToSeeMore: HINT,
    async run({ text, package: name }): Promise<string> {
      const places = folders.map((folder) => (name ? `${folder}/${name}` : folder));
      const result = await shell.run({
        argv: [...RIPGREP_ARGV, '--regexp', text, '--', ...places],
        timeoutMs: FILE_TIMEOUT_MS,
      });
      const matches = result.stdout.toString().split(/\r?\n/).filter(Boolean);
      if (matches.length > 0) {
        const isPartial = matches.length > MAX_MATCHES || result.exitCode === null;
        return [...matches.slice(0, MAX_MATCHES), ...(isPartial ? [`[There may be more. ${HINT}]`] : [])].join('\n');
      }
      if (result.exitCode === NO_MATCH_EXIT_CODE) return '';
      if (!result.stderr.includes('(os error 2)')) return `The search failed: ${failureReason(result)}`;
      return name ? `${name} is not installed.` : 'No dependencies are installed.';
    },
  });
}
