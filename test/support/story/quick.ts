// For stories about GitHub and not about a toolchain: the quickest repository, and ways to pause a task.
import { openStore } from '../../../src/store/open.ts';
import { shell } from '../fixtures/ecosystems.ts';
import { meanwhile, submit, write } from '../model/steps.ts';
import { startWorld } from './start-world.ts';
import { Issue } from './thread.ts';

export const TOTAL = shell.source;
export const BUGGY_TOTAL = shell.files[TOTAL];
export const FIXED_TOTAL = BUGGY_TOTAL.replace('  shift\n', '');
export const [TOTAL_TEST, TOTAL_TEST_TEXT] = [shell.testFile, shell.reproduce[0].args.content];
/** The files of a person's own fix. */
export const HAND_FIX = { [TOTAL]: FIXED_TOTAL, [TOTAL_TEST]: TOTAL_TEST_TEXT };

export const QUESTION = 'Which numbers did you add?';
/** Triage's answer that makes a task wait before any checkout is made. */
export const askBack = submit({ question: QUESTION });

/** A follow-up that adds a comment to the fixed file. */
export const addNote = (note, result = {}) => [
  write(TOTAL, `${FIXED_TOTAL}# ${note}\n`),
  submit({ title: `Note ${note}`, ...result }),
];

/** Options for `createRepo`. `config` is added to the fixture's own. */
export const quickRepo = ({ config = '', ...options } = {}) => ({
  repo: 'shell',
  config: shell.files['.github/agent.yml'] + config,
  ...options,
});

export const startQuickWorld = (options) => startWorld(quickRepo(options));

/** For stories in which no command has to run. A task takes less than half the time; see prepared-stages.ts. */
export const startPreparedWorld = (options) => startQuickWorld({ prepared: true, ...options });

/** The repository's first issue. */
export const issueOf = (repo) => new Issue(repo, repo.record.issues[0]);

export function solve(model, ...beforeTheFix) {
  return model.on('reproduce', shell.reproduce).on('code', ...beforeTheFix, shell.fix);
}

/** A step at which the model stays silent until it is released. */
export function pause(app) {
  const { promise, resolve } = Promise.withResolvers();
  let isReached = false;
  const step = meanwhile(() => {
    isReached = true;
    return promise;
  });
  return Object.assign(step, { release: resolve, reached: () => app.until('the model to be asked', () => isReached) });
}

export const waitForComment = (app, thread, text) =>
  app.until(`a comment with "${text}"`, () => thread.botText.includes(text));

/** Webhooks about one issue are handled in order, so the answer to this command shows that all earlier ones were handled. */
export async function waitForWebhooks(app, thread) {
  const earlier = thread.record.comments.length;
  thread.comment('/agent help');
  const answer = await app.until('an answer to /agent help', () =>
    thread.record.comments.slice(earlier).find(({ body }) => body.includes('| Command |')),
  );
  answer.isRead = true;
}

/** Stops the product, and hands its database to `look`. */
export async function inDatabase(app, look) {
  await app.stop();
  const options = { dataDir: app.env.AGENT_DATA_DIR, databaseUrl: app.serverEnv.DATABASE_URL ?? null };
  const opened = await openStore({ ...options, onError: () => {} });
  try {
    return await look(opened.store);
  } finally {
    await opened[Symbol.asyncDispose]();
  }
}
