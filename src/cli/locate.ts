import { Mapper } from '../codemap/mapper.ts';
import type { RankedFile } from '../codemap/types.ts';
import { localVariables } from '../config/env-file.ts';
import { readEnvironment } from '../config/environment.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { UsageError } from '../lib/usage-error.ts';
import { locatedList, symbolsOf, whyLocated } from '../messages/located.ts';
import { mirrorsFor } from '../workspace/mirror.ts';
import { readIssueText } from './input.ts';

const MAX_FILES = 1000;

export interface LocateOptions {
  readonly repo: string;
  readonly issueFile?: string;
  readonly limit: string;
  readonly json?: boolean;
}

/** Ranks the files of a local repository's last commit. It needs no model, no sandbox and no database. */
export async function locate(text: string | undefined, options: LocateOptions, signal: AbortSignal): Promise<number> {
  const issue = await readIssueText('locate', text, options.issueFile);
  const limit = Number(options.limit);
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_FILES) {
    throw new UsageError(`--limit must be a whole number from 1 to ${MAX_FILES}.`);
  }
  const repository = await LocalRepository.open(options.repo);
  // The map is cached in the mirror's folder, so that `fix` reuses it and the cache's size limit covers it.
  const cacheDir = mirrorsFor(readEnvironment(localVariables(process.env))).of(repository.id).git.dir;

  await using mapper = new Mapper();
  const map = await mapper.map(await repository.files(), cacheDir, signal);
  const files = await map.rank({ ...issue, limit });
  console.log(options.json ? JSON.stringify({ files: files.map(toJson) }) : locatedList(files));
  return 0;
}

function toJson(file: RankedFile): Record<string, unknown> {
  return {
    path: file.path,
    score: Number(file.score.toPrecision(4)),
    symbols: symbolsOf(file),
    reason: whyLocated(file),
    places: file.places.map(({ symbol, from, to }) => ({ symbol, from, to })),
  };
}
