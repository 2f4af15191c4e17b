// The real App fixes a sample repository on the tests' fake GitHub. It needs no account.
import { randomBytes } from 'node:crypto';
import { styleText } from 'node:util';
import { solve } from '../test/support/fixtures/calculator.ts';
import { diagnose } from '../test/support/story/diagnose.ts';
import type { Pull } from '../test/support/story/pull.ts';
import { Story } from '../test/support/story/story.ts';
import { indent } from '../test/support/story/text.ts';
import type { Issue } from '../test/support/story/thread.ts';
import { World } from '../test/support/story/world.ts';
import { configuredModel } from './configured-model.ts';

const TIMEOUT_SECONDS = 30 * 60;
const PROGRESS_MS = 200;
const EXIT_USAGE = 2;
const EXIT_CANCELLED = 130;

const args = process.argv.slice(2);
if (args.some((arg) => arg !== '--dashboard')) {
  console.error('The demo has one option: npm run demo -- --dashboard');
  process.exit(EXIT_USAGE);
}
const staysOpen = args.length > 0;
const adminToken = randomBytes(18).toString('base64url');

const modelEnv = configuredModel(process.env, process.cwd());
console.log(
  modelEnv
    ? `Model: ${modelEnv.AGENT_MODEL}, as configured. Its calls are real, and billed as usual.`
    : 'Model: a scripted one. Set AGENT_MODEL, in the environment or in .env, to use your own.',
);
console.log('GitHub: a stand-in on this machine. The App, its sandbox, git and the test runs are real.');

const world = await World.create({ modelEnv, env: { AGENT_ADMIN_TOKEN: adminToken } });
const story = new Story(world);
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => world.close().finally(() => process.exit(EXIT_CANCELLED)));
}

try {
  show(await fixSample());
  if (staysOpen) await keepOpen();
  else console.log('\nTo see every prompt, command and verdict in the dashboard: npm run demo -- --dashboard');
} catch (error) {
  console.error(`\n${error instanceof Error ? error.message : error}\n${diagnose(story)}`);
  process.exitCode = 1;
} finally {
  await world.close();
}

async function fixSample(): Promise<Pull> {
  solve(story.model);
  heading('Starting Redgreen');
  await story.app.start();
  if (staysOpen) invite();

  const issue = story.github.createRepo({ owner: 'acme' }).askForFix();
  heading(`Issue #${issue.number}, labelled agent:fix: ${issue.title}`);
  console.log(indent(issue.body));

  heading('Progress, from the status comment');
  const report = progressReporter(issue);
  const timer = setInterval(report, PROGRESS_MS);
  await story.app.settled({ seconds: TIMEOUT_SECONDS }).finally(() => clearInterval(timer));
  report();
  if (!issue.pull) throw new Error('Redgreen opened no pull request.');
  return issue.pull;
}

function invite(): void {
  console.log(indent(`Open ${story.app.url}/dashboard and sign in with this admin token: ${adminToken}`));
}

/** Only a signal ends it. */
function keepOpen(): Promise<never> {
  heading('The dashboard stays open until you press Ctrl-C');
  invite();
  return new Promise(() => {});
}

/** The comment is edited in place, so each call prints only the lines that it has not shown before. */
function progressReporter(issue: Issue): () => void {
  const began = Date.now();
  const shown = new Set(['']);
  return () => {
    for (const line of readable(issue.botText).split('\n')) {
      if (shown.has(line)) continue;
      shown.add(line);
      console.log(`${styleText('dim', `${((Date.now() - began) / 1000).toFixed(1).padStart(7)} s`)}  ${line}`);
    }
  };
}

function show(pull: Pull): void {
  heading(
    `${pull.isDraft ? 'Draft pull' : 'Pull'} request #${pull.number}: ${pull.title} (${pull.branch} → ${pull.base})`,
  );
  console.log(indent(readable(pull.body)));
  for (const { filename, patch = '' } of pull.files) {
    heading(filename);
    console.log(indent(patch.replace(/^[+-].*/gm, (line) => styleText(line.startsWith('+') ? 'green' : 'red', line))));
  }
  heading('Checks');
  for (const { name, status, conclusion, output } of pull.checks.toReversed()) {
    const verdict = styleText(conclusion === 'success' ? 'green' : 'yellow', conclusion ?? status);
    console.log(indent(`${name.padEnd(15)} ${verdict}  ${output.title ?? ''}`));
  }
}

function heading(text: string): void {
  console.log(`\n${styleText('bold', text)}`);
}

/** Without the hidden markers, the folded parts and the tags, as GitHub would show it. */
function readable(markdown: string): string {
  return markdown
    .replace(/<!--.*?-->|<\/summary>.*?<\/details>|<details><summary>|<\/?sub>/gs, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
