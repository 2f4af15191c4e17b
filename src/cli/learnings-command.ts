import { type Command, Option } from 'commander';
import type { LearningsOptions } from './learnings.ts';

export function addLearningsCommand(redgreen: Command): void {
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
