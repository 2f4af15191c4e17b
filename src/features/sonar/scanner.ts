import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { TreeFiles } from '../../lib/files.ts';
import { ServiceError } from '../../lib/http.ts';
import { exportSources } from './export.ts';

const PROGRAM = 'sonar-scanner';
const TIMEOUT_MS = 15 * 60_000;
const MAX_QUOTED_CHARS = 600;
/** How the scanner finds Java, its cache and the network. None of Redgreen's other secrets reaches it. */
const PASSED_ON =
  /^(?:PATH|HOME|LANG|LC_ALL|JAVA_HOME|SONAR_USER_HOME|SONAR_SCANNER_(?:JAVA_)?OPTS|(?:https?|no)_proxy)$/i;

export interface ScannerOptions {
  readonly url: string;
  readonly token: string;
  readonly hostEnv: Readonly<Record<string, string | undefined>>;
}

export interface Scan {
  readonly project: string;
  readonly version: string;
  readonly files: TreeFiles;
  readonly signal: AbortSignal;
}

/**
 * Uploads an analysis, and gives the id of the server's task for it. The scanner needs the token and the network, so
 * it runs on the host, and is shown nothing but an export of source text from the mirror.
 */
export async function scan(options: ScannerOptions, job: Scan): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'redgreen-sonar-'));
  try {
    await exportSources(job.files, join(folder, 'sources'), job.signal);
    await mkdir(join(folder, 'classes'));
    await runScanner(options, job, folder);
    const receipt = await readFile(join(folder, 'report-task.txt'), 'utf8').catch(() => '');
    // The receipt also names a server, but only the configured one may be sent the token.
    const [, id] = /^ceTaskId=([\w-]{1,100})\r?$/m.exec(receipt) ?? [];
    if (!id) throw new ServiceError(`${PROGRAM} did not say which analysis it had uploaded.`);
    return id;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function runScanner({ url, token, hostEnv }: ScannerOptions, job: Scan, folder: string): Promise<void> {
  const inherited = Object.entries(hostEnv).filter(([name]) => PASSED_ON.test(name));
  const args = Object.entries(properties(job, folder)).map(([key, value]) => `-Dsonar.${key}=${value}`);
  const result = await execa(PROGRAM, args, {
    cwd: folder,
    env: { ...Object.fromEntries(inherited), SONAR_HOST_URL: url, SONAR_TOKEN: token },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: TIMEOUT_MS,
    cancelSignal: job.signal,
    killDescendants: true,
  });
  job.signal.throwIfAborted();
  if (!result.failed) return;
  if (result.code === 'ENOENT') {
    throw new ServiceError(
      `${PROGRAM} is not on Redgreen's PATH. Its operator must install it, or unset SONAR_HOST_URL and SONAR_TOKEN.`,
    );
  }
  if (result.timedOut) throw new ServiceError(`${PROGRAM} did not finish in ${TIMEOUT_MS / 60_000} minutes.`);
  const said = (result.all ?? '').replaceAll(token, '[redacted]').replaceAll(url, 'SonarQube');
  const errors = said.split('\n').filter((line) => line.includes('ERROR'));
  throw new ServiceError(
    `${PROGRAM} failed: ${errors.join('\n').slice(0, MAX_QUOTED_CHARS) || said.slice(-MAX_QUOTED_CHARS)}`,
  );
}

function properties({ project, version }: Scan, folder: string): Record<string, string> {
  return {
    projectKey: project,
    projectVersion: version,
    projectBaseDir: join(folder, 'sources'),
    sources: '.',
    sourceEncoding: 'UTF-8',
    'working.directory': join(folder, 'work'),
    'scanner.metadataFilePath': join(folder, 'report-task.txt'),
    'scm.disabled': 'true',
    // Dependency analysis starts package managers.
    'sca.enabled': 'false',
    // No coverage is uploaded, which a gate would take for none at all.
    'coverage.exclusions': '**/*',
    // The Java analyser refuses to start without a folder of classes, and accepts an empty one.
    'java.binaries': join(folder, 'classes'),
  };
}
