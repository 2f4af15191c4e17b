import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { useFolders } from '../sandbox/fixtures.ts';
import { run } from '../support/shell.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';

const SCRIPT = fileURLToPath(new URL('power-cut.ts', import.meta.url));
const newFolder = useFolders();
const OPEN = JSON.stringify(new URL('../../src/store/open.ts', import.meta.url));
const READ_NOTES = `
  const { connectEmbedded } = await import(${OPEN});
  const { db } = await connectEmbedded(process.argv[1]);
  console.log(JSON.stringify(await db.selectFrom('notes').select('note').execute()));
  process.exit(0);`;
const PRINT_PEAK = `
  const { connectEmbedded } = await import(${OPEN});
  const { db, close } = await connectEmbedded(process.argv[1]);
  for (let count = 0; count < 200; count++) await db.selectFrom('tasks').selectAll().execute();
  await close();
  console.log(process.resourceUsage().maxRSS / 1024);`;

/** A damaged database can block its process for ever, so both steps run in a child with a time limit. */
const node = (...args) => run([process.execPath, '--no-warnings', ...args], { seconds: 45 });

async function cutPower(dataDir, ending) {
  const survivor = join(newFolder(), 'data');
  const result = await node(SCRIPT, dataDir, survivor, ending);
  expect(result).toMatchObject({ code: expect.any(Number) });
  const read = await node('--input-type=module', '-e', READ_NOTES, survivor);
  expect(read).toMatchObject({ code: 0 });
  return { ...result, notes: JSON.parse(read.stdout).map(({ note }) => note) };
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

test('a process that uses the database stays under 350 MB', async () => {
  const dataDir = newFolder();
  await copyBlankDatabase(join(dataDir, 'database'));
  const { stdout } = await node('--input-type=module', '-e', PRINT_PEAK, dataDir);
  expect(Number.parseFloat(stdout)).toBeLessThan(350);
});
