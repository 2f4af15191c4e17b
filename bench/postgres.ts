import { execFile } from 'node:child_process';
import { chownSync, existsSync, globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { UsageError } from '../src/lib/usage-error.ts';

/** PostgreSQL refuses to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : null;
const MAX_CONNECTIONS = 200;

/** `fast` ends the sessions and writes a checkpoint. `immediate` is a crash: the next start replays the log. */
export type Shutdown = 'fast' | 'immediate';

/**
 * A PostgreSQL server in a temporary folder, as durable as one in production. It listens only on a socket in that
 * folder, so it can meet no other server or client.
 */
export class Cluster implements AsyncDisposable {
  /** Of the database `postgres`, for a user who may create others. */
  readonly url: string;
  readonly #programs: string;
  readonly #dir: string;
  readonly #data: string;

  private constructor(programs: string, dir: string) {
    this.url = `postgres://redgreen@localhost/postgres?host=${encodeURIComponent(dir)}`;
    this.#programs = programs;
    this.#dir = dir;
    this.#data = join(dir, 'data');
  }

  /** Makes one and starts it. */
  static async create(): Promise<Cluster> {
    await using undo = new AsyncDisposableStack();
    const cluster = undo.use(new Cluster(findPrograms(), mkdtempSync(join(tmpdir(), 'redgreen-postgres-'))));
    if (OWNER) chownSync(cluster.#dir, OWNER.uid, OWNER.gid);
    await cluster.#run('initdb', '--username=redgreen', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync');
    await cluster.start();
    undo.move();
    return cluster;
  }

  async start(): Promise<void> {
    const log = join(this.#dir, 'log');
    const options = `-c listen_addresses= -c unix_socket_directories='${this.#dir}' -c max_connections=${MAX_CONNECTIONS}`;
    await this.#run('pg_ctl', 'start', '--wait', '--log', log, '--options', options).catch((cause: unknown) => {
      throw new Error(`PostgreSQL did not start:\n${existsSync(log) ? readFileSync(log, 'utf8') : ''}`, { cause });
    });
  }

  async stop(mode: Shutdown): Promise<void> {
    await this.#run('pg_ctl', 'stop', '--wait', '--mode', mode);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    try {
      if (existsSync(join(this.#data, 'postmaster.pid'))) await this.stop('immediate');
    } finally {
      rmSync(this.#dir, { recursive: true, force: true });
    }
  }

  async #run(program: string, ...args: string[]): Promise<void> {
    const options = { cwd: this.#dir, env: { PATH: process.env.PATH, PGDATA: this.#data }, ...OWNER };
    await promisify(execFile)(join(this.#programs, program), args, options);
  }
}

/** Debian keeps the server's programs off the PATH. */
function findPrograms(): string {
  const debian = globSync('/usr/lib/postgresql/*/bin').sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const folders = [...debian, ...(process.env.PATH ?? '').split(delimiter)];
  const found = folders.find((folder) => existsSync(join(folder, 'initdb')));
  if (found) return found;
  throw new UsageError(
    "PostgreSQL's server programs were not found. Install them (on Debian: apt-get install postgresql), or put the folder that holds initdb on the PATH.",
  );
}
