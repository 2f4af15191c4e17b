// One product, one GitHub and one model server. Stories use it one after another.
import fs from 'node:fs';
import path from 'node:path';
import { APP } from '../github/basics.ts';
import { GitHub } from '../github/server.ts';
import { listen } from '../http.ts';
import { MODEL, ModelServer } from '../model/server.ts';
import { productEnv, removeDir, tempDir } from '../shell.ts';
import { App } from './app.ts';
import { copyBlankDatabase } from './blank-database.ts';
import { createDatabase } from './postgres.ts';

const PREPARED_ENTRY = path.join(import.meta.dirname, 'serve-prepared.ts');

export class World {
  /**
   * `env` adds to the product's environment; `modelEnv` replaces what points it at the scripted model.
   * With `prepared`, the server runs the stages of prepared-stages.ts.
   */
  static async create({ env, modelEnv, databaseServer, serveArgs = [], prepared = false } = {}) {
    const dir = tempDir('redgreen-');
    const [repos, home, data, tmp] = ['github', 'home', 'data', 'tmp'].map((name) => path.join(dir, name));
    for (const folder of [repos, home, data, tmp]) fs.mkdirSync(folder);
    const database = databaseServer ? await createDatabase(databaseServer) : undefined;
    if (!database) await copyBlankDatabase(path.join(data, 'database'));
    const [github, model] = await Promise.all([GitHub.start(repos), ModelServer.start()]);
    const keyFile = path.join(dir, 'app-key.pem');
    fs.writeFileSync(keyFile, github.auth.privateKey, { mode: 0o600 });

    const scripted = {
      OPENAI_BASE_URL: `${model.url}/v1`,
      OPENAI_API_KEY: model.apiKey,
      AGENT_MODEL: MODEL,
      AGENT_MODEL_API: 'chat',
    };
    const common = {
      ...productEnv(home),
      TMPDIR: tmp,
      AGENT_DATA_DIR: data,
      AGENT_SANDBOX: process.env.AGENT_SANDBOX ?? 'auto',
      LOG_LEVEL: process.env.LOG_LEVEL ?? 'info',
      GHE_HOST: `127.0.0.1:${github.port}`,
      GHE_PROTOCOL: 'http',
      ...(modelEnv ?? scripted),
      ...env,
    };
    const serverEnv = {
      APP_ID: String(APP.id),
      PRIVATE_KEY_PATH: keyFile,
      WEBHOOK_SECRET: github.hooks.secret,
      HOST: '127.0.0.1',
      PORT: String(await freePort()),
      DATABASE_URL: database?.url,
      ...env,
    };
    const app = new App({ cwd: home, env: common, serverEnv, hooks: github.hooks, args: ['serve', ...serveArgs] });
    if (prepared) app.entry = PREPARED_ENTRY;
    github.hooks.target = `${app.url}/api/github/webhooks`;
    return Object.assign(new World(), { dir, github, model, app, keyFile, database, prepared, workers: [] });
  }

  /** A `redgreen worker`, not yet started, that shares nothing with the others but the database. */
  async addWorker(env = {}) {
    const dir = fs.mkdtempSync(path.join(this.dir, 'worker-'));
    const [data, tmp] = ['data', 'tmp'].map((name) => path.join(dir, name));
    fs.mkdirSync(tmp);
    const port = String(await freePort());
    const own = { AGENT_DATA_DIR: data, TMPDIR: tmp, PORT: port, AGENT_WORKER_PORT: port, ...env };
    const { app } = this;
    const [common, serverEnv] = [
      { ...app.env, ...own },
      { ...app.serverEnv, ...own },
    ];
    const worker = new App({ cwd: dir, env: common, serverEnv, hooks: app.hooks, args: ['worker'] });
    this.workers.push(worker);
    return worker;
  }

  /** Every credential in this world, by name. A long one is represented by a distinctive part. */
  get secrets() {
    const { auth, hooks } = this.github;
    const tokens = [...auth.tokens.keys()].flatMap((token) => [token, btoa(`x-access-token:${token}`)]);
    return [
      ['the App key', auth.privateKey.split('\n')[8]],
      ['the webhook secret', hooks.secret],
      ['the model key', this.model.apiKey],
      ...tokens.map((token) => ['an installation token', token.slice(0, 64)]),
    ];
  }

  async close() {
    await Promise.all([this.app, ...this.workers].map((app) => app.kill()));
    await Promise.all([this.github.close(), this.model.close(), this.database?.drop()]);
    removeDir(this.dir);
  }
}

async function freePort() {
  const { port, close } = await listen();
  await close();
  return port;
}
