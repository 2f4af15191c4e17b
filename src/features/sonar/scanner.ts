import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import type { TreeFile, TreeFiles } from '../../lib/files.ts';
import { ServiceError } from '../../lib/http.ts';
import { networkVariables } from './scanner-network.ts';

const PROGRAM = 'sonar-scanner';
const TIMEOUT_MS = 15 * 60_000;
const MAX_QUOTED_CHARS = 600;
/** How the scanner finds Java, its cache and the network. None of Redgreen's other secrets reaches it. */
const INHERITED_VARIABLES =
  /^(?:PATH|HOME|LANG|LC_ALL|JAVA_HOME|SONAR_USER_HOME|SONAR_SCANNER_\w+|NODE_EXTRA_CA_CERTS|(?:https?|no)_proxy)$/i;
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FILES = 50_000;
const MAX_TOTAL_BYTES = 500 * 1024 * 1024;

/** Languages that SonarQube analyses from their text, with no build. */
const SOURCE_FILE = /\.(?:[cm]?[jt]s|[jt]sx|vue|css|scss|less|html|py|go|java|kt|scala|rb|php)$/i;
/** Covers `..` and `.git`, tools' hidden settings, and packages that an analyser might load. */
const UNWANTED_SEGMENT = /^(?:\.|node_modules$|$)|[\\\p{Cc}]/iu;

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
 * Uploads an analysis, and returns the id of the server's task for it. The scanner needs the token and the network, so
 * it runs on the host, and is shown nothing but an export of source text from the mirror.
 */
export async function scan(options: ScannerOptions, job: Scan): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'redgreen-sonar-'));
  try {
    await exportSources(job.files, join(folder, 'sources'), job.signal);
    await mkdir(join(folder, 'classes'));
    await runScanner(options, job, folder);
    const receipt = await readFile(join(folder, 'report-task.txt'), 'utf8').catch(() => '');
    // Read only the id. The receipt also names a server, but the token may go only to the configured one.
    const [, id] = /^ceTaskId=([\w-]{1,100})\r?$/m.exec(receipt) ?? [];
    if (!id) throw new ServiceError(`${PROGRAM} did not say which analysis it had uploaded.`);
    return id;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function runScanner({ url, token, hostEnv }: ScannerOptions, job: Scan, folder: string): Promise<void> {
  const inherited = Object.entries(hostEnv).filter(([name]) => INHERITED_VARIABLES.test(name));
  const args = Object.entries(properties(job, folder)).map(([key, value]) => `-Dsonar.${key}=${value}`);
  const network = await networkVariables(url, hostEnv, folder);
  const result = await execa(PROGRAM, args, {
    cwd: folder,
    env: { ...Object.fromEntries(inherited), ...network, SONAR_HOST_URL: url, SONAR_TOKEN: token },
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
  const secrets = [token, network.SONAR_SCANNER_PROXY_PASSWORD || []].flat();
  const redacted = secrets.reduce((text, secret) => text.replaceAll(secret, '[redacted]'), result.all ?? '');
  const output = redacted.replaceAll(url, 'SonarQube');
  const errors = output.split('\n').filter((line) => line.includes('ERROR'));
  throw new ServiceError(
    `${PROGRAM} failed: ${errors.join('\n').slice(0, MAX_QUOTED_CHARS) || output.slice(-MAX_QUOTED_CHARS)}`,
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
    // Dependency analysis is off, because it starts package managers.
    'sca.enabled': 'false',
    // Exclude every file from coverage, or a gate would read the missing report as 0%.
    'coverage.exclusions': '**/*',
    // The Java analyser refuses to start without a folder of classes, and accepts an empty one.
    'java.binaries': join(folder, 'classes'),
  };
}

/**
 * Only source text is handed to the scanner. Its own properties, manifests, build files and wrappers are not: from
 * those, it and its analysers take programs to run and further paths to read.
 */
export function isExported({ path, size }: TreeFile): boolean {
  return (
    size <= MAX_FILE_BYTES && SOURCE_FILE.test(path) && !path.split('/').some((part) => UNWANTED_SEGMENT.test(part))
  );
}

/** Writes plain files that cannot be executed, and never a link, into a new folder. */
async function exportSources(files: TreeFiles, folder: string, signal: AbortSignal): Promise<void> {
  const sources = files.entries.filter((file) => !file.isLinked && isExported(file));
  if (sources.length > MAX_FILES || sources.reduce((sum, { size }) => sum + size, 0) > MAX_TOTAL_BYTES) {
    throw new ServiceError(
      `SonarQube is given at most ${MAX_FILES} source files and ${MAX_TOTAL_BYTES / 2 ** 20} MB, and this repository has more.`,
    );
  }
  await mkdir(folder);
  for await (const { file, bytes } of files.readMany(sources)) {
    signal.throwIfAborted();
    const path = join(folder, file.path);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes, { mode: 0o600 });
  }
}
