import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sql } from 'kysely';
import { connectEmbedded } from '../../src/store/open.ts';
import { useFolders } from '../sandbox/fixtures.ts';
import { run } from '../support/shell.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';

const SCRIPT = fileURLToPath(new URL('power-cut.ts', import.meta.url));
const newFolder = useFolders();

async function cutPower(dataDir, ending) {
  const survivor = join(newFolder(), 'data');
  const result = await run([process.execPath, '--no-warnings', SCRIPT, dataDir, survivor, ending], {});
  const { db, close } = await connectEmbedded(survivor);
  const { rows } = await sql`select note from notes`.execute(db).finally(close);
  return { ...result, notes: rows.map(({ note }) => note) };
}

test('a new database keeps every commit through a power cut', async () => {
  expect(await cutPower(newFolder(), 'exit')).toMatchObject({
    code: 0,
    stdout: 'Committed\n',
    notes: ['before the checkpoint', 'after it'],
  });
});

test('so does one that was never synced, and a failed sync ends the process before the commit returns', async () => {
  const dataDir = newFolder();
  await copyBlankDatabase(join(dataDir, 'database'));
  await rm(join(dataDir, 'database/redgreen-synced'));
  expect(await cutPower(dataDir, 'broken disk')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Check that its disk works'),
    notes: ['before the checkpoint', 'after it'],
  });
});
