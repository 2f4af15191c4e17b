import { readFile, stat } from 'node:fs/promises';
import { resolveSettings } from '../config/agent-file.ts';
import { localEnvPath, localVariables } from '../config/env-file.ts';
import { readEnvironment } from '../config/environment.ts';
import { readModelCatalog } from '../config/models.ts';
import { UsageError } from '../domain/usage-error.ts';
import { asSeen } from '../report/frozen-text.ts';
import { describeFault } from '../report/replies.ts';
import { fixLocally, previewFix } from '../terminal/fix.ts';
import { LocalRepository } from '../terminal/local-repository.ts';
import { toPlainText } from '../terminal/screen.ts';
import { openEngine, runnerParts, secretsOf } from './engine.ts';
import { createLog } from './log.ts';

const MAX_ISSUE_BYTES = 100_000;

export interface FixOptions {
  readonly repo: string;
  readonly issueFile?: string;
  readonly json?: boolean;
  readonly dryRun?: boolean;
}

/** The whole pipeline on a local repository. Gives the exit code. */
export async function fix(given: string | undefined, options: FixOptions, signal: AbortSignal): Promise<number> {
  const text = await issueText(given, options.issueFile);
  const variables = localVariables(process.env);
  const [environment, catalog] = [readEnvironment(variables), readModelCatalog(variables)];
  const repository = await LocalRepository.open(options.repo);
  const resolved = resolveSettings(await repository.agentFiles(), {
    ceilings: environment.ceilings,
    modelNames: [...catalog.named.keys()],
  });
  if (!resolved.ok) throw new UsageError(resolved.faults.map((fault) => toPlainText(describeFault(fault))).join('\n'));

  // The progress lines tell the story here, so the log speaks only of faults unless it is asked for more.
  const log = createLog(variables.LOG_LEVEL ? environment.logLevel : 'error', secretsOf(environment, catalog));
  await using engine = await openEngine({ environment, envFile: localEnvPath(process.env), log, warn: console.warn });
  const request = { text, repository, settings: resolved.settings, isJson: options.json ?? false };
  return await (options.dryRun ? previewFix : fixLocally)(request, runnerParts(engine, environment, catalog), signal);
}

async function issueText(given: string | undefined, file: string | undefined): Promise<string> {
  if (given !== undefined && file !== undefined) throw new UsageError('Give the text or --issue-file, not both.');
  const raw = file === undefined ? (given ?? '') : await readIssueFile(file);
  if (Buffer.byteLength(raw) > MAX_ISSUE_BYTES) throw tooLong();
  const text = asSeen(raw);
  if (!text) throw new UsageError('Say what is wrong: redgreen fix "<text>", or --issue-file FILE.');
  return text;
}

async function readIssueFile(file: string): Promise<string> {
  const unreadable = (): never => {
    throw new UsageError(`${file} cannot be read. Give --issue-file a text file.`);
  };
  if ((await stat(file).catch(unreadable)).size > 2 * MAX_ISSUE_BYTES) throw tooLong();
  const bytes = await readFile(file).catch(unreadable);
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

function tooLong(): UsageError {
  return new UsageError(`The text is longer than ${MAX_ISSUE_BYTES / 1000} KB. Cut it down to what shows the fault.`);
}
