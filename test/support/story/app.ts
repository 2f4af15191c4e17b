// The real product, as a child process that is connected only to the fake servers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { run } from '../shell.ts';

const ENTRY = fileURLToPath(new URL('../../../bin/redgreen.js', import.meta.url));
/** The tests' own flag for WebAssembly: see scripts/run.js. A benchmark runs without it. */
const FLAGS = process.execArgv.filter((flag) => flag === '--liftoff-only');
/** Shorter than jest's own limit, so that a failure says what it waited for. */
const TIMEOUT_SECONDS = 150;
const STOP_SECONDS = 30;
/** Most waits are short. In a long one, frequent polls would take CPU time from the product. */
const POLL_MS = { first: 10, longest: 100 };
const LOG_CHARACTERS = 200_000;

export class App {
  log = '';
  /** The program to run: this checkout's, unless a test names an installed one. */
  entry = ENTRY;
  #child;
  /** Set when the process ends without being told to. */
  #crash;

  /** Every command gets `env`; only the server gets `serverEnv`. */
  constructor({ cwd, env, serverEnv, hooks, args = ['serve'] }) {
    Object.assign(this, { cwd, env, serverEnv, hooks, args, url: `http://${serverEnv.HOST}:${serverEnv.PORT}` });
  }

  get pid() {
    return this.#child?.pid;
  }

  get isRunning() {
    return Boolean(this.#child) && !this.#crash;
  }

  async start() {
    this.launch();
    await this.until('/healthz to answer', () => this.#health());
  }

  /** Starts the process without waiting for it to be healthy, which it is not before set-up. */
  launch() {
    const env = { ...this.env, ...this.serverEnv };
    const child = spawn(process.execPath, [...FLAGS, this.entry, ...this.args], {
      cwd: this.cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#child = child;
    this.#crash = undefined;
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => this.#note(text));
    child.on('close', (code, signal) => {
      if (this.#child === child) this.#crash = `Redgreen exited (${signal ?? code})`;
    });
  }

  /** Sends the signal, and SIGKILL if the process does not end in time. Returns the exit code, or the signal that ended it. */
  async stop(signal = 'SIGTERM') {
    const child = this.#child;
    this.#child = undefined;
    if (child?.kill(signal)) {
      const forceKill = setTimeout(() => child.kill('SIGKILL'), STOP_SECONDS * 1000);
      await once(child, 'exit');
      clearTimeout(forceKill);
    }
    return child?.exitCode ?? child?.signalCode;
  }

  kill() {
    return this.stop('SIGKILL');
  }

  /** Runs another command of the command line, with no GitHub App configured. */
  async command(...args) {
    const result = await run([process.execPath, ...FLAGS, this.entry, ...args], { cwd: this.cwd, env: this.env });
    this.#note(result.stderr + result.stdout);
    return result;
  }

  /**
   * Waits until every webhook is delivered and nothing is due or running. One poll is not enough:
   * the last job may have caused webhooks after the delivery queue was found empty.
   */
  async settled(options) {
    const isIdle = async () => {
      const line = this.hooks.drained();
      await line;
      return (await this.#health())?.pending === 0 && this.hooks.drained() === line;
    };
    await this.until('Redgreen to settle', async () => (await isIdle()) && isIdle(), options);
  }

  /** For a moment in the middle of a task: polls until `look` returns a truthy value, and returns it. */
  async until(expected, look, { seconds = TIMEOUT_SECONDS } = {}) {
    const deadline = Date.now() + seconds * 1000;
    for (let pollMs = POLL_MS.first; ; pollMs = Math.min(pollMs * 1.5, POLL_MS.longest)) {
      const seen = await look();
      if (seen) return seen;
      const problem = this.#crash ?? (Date.now() > deadline && `${seconds} s went by`);
      if (problem) throw new Error(`Expected ${expected}, but ${problem}`);
      await sleep(pollMs);
    }
  }

  #health() {
    return fetch(`${this.url}/healthz`, { signal: AbortSignal.timeout(5000) })
      .then((response) => (response.ok ? response.json() : undefined))
      .catch(() => undefined);
  }

  #note(text) {
    this.log = (this.log + text).slice(-LOG_CHARACTERS);
  }
}
