// Making the embedded database and its schema takes seconds, so each product gets a copy of an empty one.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { run } from '../shell.ts';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
/** A change to any of these files invalidates the cached database. */
const INPUTS = ['package-lock.json', 'src/store/{embedded,migrate,queue}.ts', 'src/store/migrations/*'];
/** Test files start together, so the first takes a lock and the others wait for its result. */
const CREATE = `
  import fs from 'node:fs';
  const blank = process.argv[1];
  const lock = new (await import('node:sqlite')).DatabaseSync(blank + '.lock', { timeout: 120_000 });
  lock.exec('begin exclusive');
  if (!fs.existsSync(blank)) {
    const dataDir = fs.mkdtempSync(blank + '-');
    const [{ openStore }, { Queue }] = [await import('./src/store/open.ts'), await import('./src/store/queue.ts')];
    {
      await using opened = await openStore({ dataDir, databaseUrl: null, onError: console.error });
      await (await Queue.start(opened.connection, console.error)).stop();
    }
    fs.renameSync(dataDir, blank);
  }
  lock.close();`;

export async function copyBlankDatabase(target) {
  const hash = createHash('sha256');
  for (const file of fs.globSync(INPUTS, { cwd: ROOT }).sort()) hash.update(fs.readFileSync(path.join(ROOT, file)));
  const blank = path.join(ROOT, 'node_modules/.cache', `blank-database-${hash.digest('hex').slice(0, 16)}`);
  if (!fs.existsSync(blank)) await create(blank);
  await fs.promises.cp(path.join(blank, 'database'), target, { recursive: true });
}

async function create(blank) {
  fs.mkdirSync(path.dirname(blank), { recursive: true });
  const command = [process.execPath, '--liftoff-only', '--input-type=module', '-e', CREATE, blank];
  const { code, stderr } = await run(command, { cwd: ROOT });
  if (code !== 0) throw new Error(`The blank database could not be made: ${stderr}`);
}
