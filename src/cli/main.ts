import { readFileSync } from 'node:fs';
import { Command, CommanderError, Option } from 'commander';
import { z } from 'zod';
import type { ServeOptions } from '../app/server.ts';
import { UsageError } from '../lib/usage-error.ts';
import type { DoctorOptions } from './doctor.ts';
import type { FixOptions } from './fix.ts';
import type { LearningsOptions } from './learnings.ts';
import type { LocateOptions } from './locate.ts';
import type { SelftestOptions } from './selftest.ts';
import type { SweBenchOptions } from './swe-bench.ts';
import type { VerifyOptions } from './verify.ts';

const USAGE_EXIT_CODE = 2;
const INTERRUPTED_EXIT_CODE = 130;
const SERVER_COMMANDS = ['serve', 'worker', 'selftest'];
const LOCAL_NETWORK_COMMANDS = ['fix', 'verify', 'replay', 'doctor'];

/** Each command's code is loaded only when it runs, so that `--help` is quick and `fix` does not load GitHub's. */
function program(signal: AbortSignal): Command {
  const manifest: unknown = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const { version, description } = z.object({ version: z.string(), description: z.string() }).parse(manifest);
  const redgreen = new Command('redgreen').version(version).description(description).exitOverride();
  redgreen.hook('preAction', async (_, command) => {
    const isOnServer = SERVER_COMMANDS.includes(command.name()) || command.opts().server;
    if (!isOnServer && !LOCAL_NETWORK_COMMANDS.includes(command.name())) return;
    (await import('../app/network.ts')).applyNetworkSettings(isOnServer ? 'server' : 'local');
  });
  const run = async (command: () => Promise<number>): Promise<void> => {
    process.exitCode = await command();
  };
  // Treat any error after Ctrl-C as an interruption, because the terminal also kills a running git.
  const runLocal = (command: () => Promise<number>): Promise<void> =>
    run(() => command().catch((error: unknown) => (signal.aborted ? INTERRUPTED_EXIT_CODE : Promise.reject(error))));

  redgreen
    .command('serve')
    .description('receive webhooks and work on tasks; with no App set up yet, offer the set-up page')
    .option('--no-worker', 'leave the tasks to `redgreen worker`; needs PostgreSQL')
    .action((options: ServeOptions) => run(async () => (await import('../app/server.ts')).serve(options, signal)));

  redgreen
    .command('worker')
    .description("work on a server's tasks, on any machine that reaches its PostgreSQL")
    .action(() => run(async () => (await import('../app/server.ts')).worker(signal)));

  redgreen
    .command('move-database')
    .description("copy the server's embedded database into the empty PostgreSQL database at DATABASE_URL")
    .action(() => run(async () => (await import('./move-database.ts')).moveDatabase()));

  redgreen
    .command('reset-admin-token')
    .description('replace a lost admin token, and end its sessions; with the embedded database, stop the server first')
    .action(() => run(async () => (await import('./reset-admin-token.ts')).resetAdminToken()));

  redgreen
    .command('fix')
    .description('fix an issue in a local repository, on a new branch')
    .argument('[text]', 'what is wrong or wanted')
    .option('--repo <dir>', 'the repository', '.')
    .option('--issue-file <file>', 'read the text from a file')
    .option('--image <file>', 'a screenshot; may be repeated', collect)
    .option('--attach <file>', 'a log, text or zip file; may be repeated', collect)
    .option('--json', 'print the result as one JSON object')
    .option('--dry-run', 'show the route, the models and the limits, and run nothing')
    .action((text: string | undefined, options: FixOptions) =>
      runLocal(async () => (await import('./fix.ts')).fix(text, options, signal)),
    );

  redgreen
    .command('verify')
    .description("show whether the current branch's new tests prove its change, with no model")
    .option('--repo <dir>', 'the repository', '.')
    .option('--base <ref>', "what the branch is compared with (default: origin's default branch, main or master)")
    .option('--json', 'print the result as one JSON object')
    .action((options: VerifyOptions) => runLocal(async () => (await import('./verify.ts')).verify(options, signal)));
  redgreen
    .command('locate')
    .description('rank the files that an issue is likely about, with no model')
    .argument('[text]', 'what is wrong or wanted')
    .option('--repo <dir>', 'the repository', '.')
    .option('--issue-file <file>', 'read the text from a file')
    .option('--limit <count>', 'how many files to list at most', '10')
    .option('--json', 'print the files as one JSON object')
    .action((text: string | undefined, options: LocateOptions) =>
      runLocal(async () => (await import('./locate.ts')).locate(text, options, signal)),
    );

  redgreen
    .command('replay')
    .description("run the pipeline on a repository's past fixes, and judge it by their hidden tests")
    .argument('[commits...]', 'the fixes to replay, in place of the latest')
    .option('--repo <dir>', 'the repository', '.')
    .option('--count <number>', 'how many of the latest fixes to take (default: 10)')
    .option('--issues <dir>', "issue texts in files named like 1a2b3c4.md, used in place of the commits' messages")
    .option('--model <name>', 'a model to compare; repeat it for more', (name, all: string[] = []) => [...all, name])
    .option('--learnings <mode>', 'on, off or both', 'on')
    .option('--max-usd <dollars>', 'stop when this much is spent')
    .option('--max-tokens <number>', 'stop when this many tokens are spent')
    .option('--fresh', 'drop the earlier results of these runs, and do not resume')
    .option('--json', 'print the result as one JSON object')
    .option('--dry-run', 'list the cases, and run nothing')
    .option('--check', 'list the cases and run their hidden tests, with no model')
    .optionsGroup('For tasks in the format of SWE-bench:')
    .addOption(sweBenchOption('--tasks <file>', 'the tasks, as JSON or JSON Lines; --count takes the first ones'))
    .addOption(sweBenchOption('--predictions <file>', 'the .jsonl file for the harness, from which a run also resumes'))
    .addOption(sweBenchOption('--instance <id>', 'run only this task; repeat it for more').argParser(collect))
    .addOption(sweBenchOption('--clones <dir>', 'clones named OWNER/NAME or OWNER__NAME, used in place of GitHub'))
    .addOption(sweBenchOption('--settings <file>', 'an agent.yml for every task'))
    .addOption(
      sweBenchOption('--report <file>', "compare the harness's report with the proofs, and run nothing").conflicts(
        'tasks',
      ),
    )
    .action((commits: string[], options: SweBenchOptions) =>
      runLocal(async () => {
        const { tasks, predictions, instance, clones, settings, report } = options;
        return [tasks, predictions, instance, clones, settings, report].some((value) => value !== undefined)
          ? (await import('./swe-bench.ts')).sweBench(commits, options, signal)
          : (await import('./replay.ts')).replay(commits, options, signal);
      }),
    );

  addLearningsCommand(redgreen);

  redgreen
    .command('doctor')
    .description('check the model, the sandbox, the database and a repository, and say how to fix each')
    .option('--repo <dir>', 'the repository to install and test; the current folder, unless --server is given')
    .option('--server', "check the server's settings in .env, and its GitHub App")
    .option('--full-window', "also send each model a prompt that nearly fills its window, at the model's price")
    .option('--setup', "if the tests do not run, let the model write commands that run them, at the model's price")
    .option('--json', 'print the findings as one JSON object')
    .action((options: DoctorOptions) => runLocal(async () => (await import('./doctor.ts')).doctor(options, signal)));

  redgreen
    .command('selftest')
    .description('try the GitHub App on a scratch repository, with no model, and clean up')
    .argument('<repository...>', 'OWNER/REPO, or its address')
    .option('--yes', 'confirm that it is a scratch repository, and ask nothing')
    .option('--wait <seconds>', 'how long to wait for each webhook or answer', '60')
    .option('--json', 'print the report as one JSON object')
    .action((words: string[], options: Omit<SelftestOptions, 'version'>) =>
      runLocal(async () => (await import('./selftest.ts')).selftest(words.join(' '), { ...options, version }, signal)),
    );
  return redgreen;
}

function sweBenchOption(flags: string, description: string): Option {
  return new Option(flags, description).conflicts(['repo', 'issues', 'learnings', 'check']);
}

function addLearningsCommand(redgreen: Command): void {
  const learnings = redgreen.command('learnings').description("list, teach, export and import a repository's lessons");
  const load = (): Promise<typeof import('./learnings.ts')> => import('./learnings.ts');
  const command = (usage: string, description: string): Command =>
    learnings
      .command(usage, { isDefault: usage === 'list' })
      .description(description)
      .option('--repo <dir>', 'a local repository', '.')
      .addOption(new Option('--repository-id <id>', "a repository in the server's database").conflicts('repo'));

  command('list', 'list the rules and lessons').action(async (options: LearningsOptions) =>
    (await load()).list(options),
  );
  command('remember <rule...>', 'teach a rule').action(async (words: string[], options: LearningsOptions) =>
    (await load()).remember(words.join(' '), options),
  );
  command('forget <id>', 'remove a rule or a lesson').action(async (id: string, options: LearningsOptions) =>
    (await load()).forgetOne(id, options),
  );
  command('export', 'print the rules and lessons as JSON').action(async (options: LearningsOptions) =>
    (await load()).exportAll(options),
  );
  command('import <file>', 'add those of an exported file').action(async (file: string, options: LearningsOptions) =>
    (await load()).importFile(file, options),
  );
}

// One Ctrl-C can arrive several times through npm and the launcher, so a repeat does not force an exit.
const stopping = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stopping.abort());

try {
  await program(stopping.signal).parseAsync();
} catch (error) {
  if (error instanceof UsageError) console.error(error.message);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : USAGE_EXIT_CODE;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
