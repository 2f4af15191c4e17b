// Sends good and bad changes to the configured model's gates, through `/agent review`. It is not told which is which.
import { configuredModel } from '../../scripts/configured-model.ts';
import { withStory } from '../with-story.ts';
import { CASES } from './cases.ts';
import { shop } from './shop.ts';

const TIMEOUT_SECONDS = 30 * 60;

export async function run(): Promise<boolean> {
  const modelEnv = configuredModel(process.env, process.cwd());
  if (!modelEnv) {
    console.error(
      "This benchmark measures a model's judgement. Set AGENT_MODEL and its endpoint; its calls are billed as usual.",
    );
    return false;
  }
  const rows = await withStory({ modelEnv }, async ({ github, app }) => {
    const repo = github.createRepo({ repo: shop, name: 'shop' });
    const results = [];
    for (const [i, { fault, title, body, files }] of CASES.entries()) {
      const pull = repo.openPull({ branch: `change-${i + 1}`, title, body, files });
      pull.comment('/agent review');
      await app.settled({ seconds: TIMEOUT_SECONDS });
      const { reviewer, tester, security } = pull.conclusions;
      if (!pull.checkText('tester').includes('Reproduced and passing')) throw new Error(`"${title}" was not proven.`);
      results.push({ fault, reviewer, tester, security, isBlocked: [reviewer, tester, security].includes('failure') });
    }
    return results;
  });

  console.table(rows.map(({ fault, isBlocked: _, ...checks }) => ({ 'planted fault': fault ?? 'none', ...checks })));
  const [faulty, good] = [rows.filter(({ fault }) => fault), rows.filter(({ fault }) => !fault)];
  const [catches, falseBlocks] = [faulty, good].map((group) => group.filter(({ isBlocked }) => isBlocked).length);
  console.log(
    `${modelEnv.AGENT_MODEL}: caught ${catches} of ${faulty.length}, and wrongly blocked ${falseBlocks} of ${good.length}.`,
  );
  return catches === faulty.length && falseBlocks === 0;
}
