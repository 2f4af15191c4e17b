// `redgreen serve` with prepared stages. It is a process of its own, because the product loads more slowly inside jest
// and because stories stop and kill it.
import { once } from 'node:events';
import { flushCompileCache } from 'node:module';
import { resolve } from 'node:path';
import { createApp } from '../../../src/app/app.ts';
import { readServerSettings } from '../../../src/app/server-settings.ts';
import { preparedStages } from './prepared-stages.ts';

const stopped = once(process, 'SIGTERM');
const settings = readServerSettings();
await using _app = await createApp({
  role: 'all',
  settings,
  envFile: resolve('.env'),
  reloadSettings: readServerSettings,
  stages: preparedStages,
});
// Node saves its compile cache only at a clean exit, and most stories end with a kill.
flushCompileCache();
await stopped;
