// What the plumbing itself costs. The model is scripted, so this says nothing about how well bugs get solved.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { MODEL_STAGES } from '../src/core/task/routes.ts';
import { calculator, freshFix, solve, wrongFix } from '../test/support/fixtures/calculator.ts';
import { call, finding, findings, submit } from '../test/support/model/steps.ts';
import { startSearxng } from '../test/support/searxng.ts';
import type { Story } from '../test/support/story/story.ts';
import { withStory } from './with-story.ts';

const TARGETS = { conversations: 6, gitHubCalls: 30, promptTokens: 2000 };
/** These run only for an attachment, a document, a finished pull request or a broken install, which these tasks lack. */
const UNMEASURED = ['vision', 'document', 'learn', 'setup'];
/** In a shared opening, a stage's instructions are in the first user message. */
const LATER_INSTRUCTIONS = /<your_instructions>\n.*?<\/your_instructions>/gs;

export async function run(): Promise<boolean> {
  const searxng = await startSearxng();
  const { easy, prompts } = await withStory({ env: { AGENT_SEARXNG_URL: searxng.url } }, async (story, nextStory) => ({
    easy: await easyFix(story),
    prompts: await fixedPrompts(nextStory()),
  })).finally(() => searxng.close());

  console.log('An easy fix that succeeds at once, from a cold start (scripted model, GitHub stand-in)');
  console.table({
    'model conversations': { measured: easy.conversations, 'at most': TARGETS.conversations },
    'GitHub API calls': { measured: easy.gitHubCalls, 'at most': TARGETS.gitHubCalls },
  });
  console.log(
    `Each stage's fixed prompt with its tools, at its largest, in o200k tokens (at most ${TARGETS.promptTokens})`,
  );
  console.table(Object.fromEntries([...prompts].map(([stage, tokens]) => [stage, { tokens }])));
  console.log(`Not measured: ${UNMEASURED.join(', ')}`);
  const largest = Math.max(...prompts.values());
  return (
    easy.conversations <= TARGETS.conversations &&
    easy.gitHubCalls <= TARGETS.gitHubCalls &&
    largest <= TARGETS.promptTokens
  );
}

async function easyFix({ github, model, app }: Story): Promise<{ conversations: number; gitHubCalls: number }> {
  solve(model);
  const issue = github.createRepo().askForFix();
  await app.settled();
  if (!issue.pull) throw new Error('The easy fix opened no pull request.');
  const calls = github.requests.filter(({ path }) => path.startsWith('/api/'));
  return { conversations: model.stages.length, gitHubCalls: calls.length };
}

/** One hard task that meets the stages of a fix with every optional tool and page, and one question. */
async function fixedPrompts({ github, model, app }: Story): Promise<Map<string, number>> {
  const fenced = (steps: unknown[]): unknown[] => [call('acknowledge_scope'), ...steps];
  solve(model, fenced(wrongFix), fenced(freshFix))
    .on('triage', submit({ difficulty: 'hard', stages: ['research', 'plan', 'refactor'] }))
    .on('reviewer', findings(finding()))
    .on('arbiter', submit({ ruling: 'approve' }));
  const issue = github.createRepo({ config: 'review_mode: paranoid\nscope: [src]\n' }).askForFix(calculator.issue);
  await app.settled();
  issue.comment('/agent ask Where is the loop?');
  await app.settled();

  return new Map(
    MODEL_STAGES.filter((stage) => !UNMEASURED.includes(stage)).map((stage) => {
      const sizes = model.requests
        .filter((request) => request.stage === stage)
        .map(({ body: { messages, tools } }) => {
          const later = String(messages[1].content).match(LATER_INSTRUCTIONS) ?? [];
          return countTokens([JSON.stringify(tools), messages[0].content, ...later].join('\n'));
        });
      if (sizes.length === 0) throw new Error(`The ${stage} stage was never asked.`);
      return [stage, Math.max(...sizes)];
    }),
  );
}
