// Writes to the embedded store in a process of its own, then leaves in a second folder only what was synced.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { mock } from 'node:test';
import { sql } from 'kysely';
import { openStore } from '../../src/store/open.ts';

const [dataDir, survivor, ending] = process.argv.slice(2);
/** By inode: a file's bytes, or a folder's entries, as they were at its last sync. */
const disk = new Map();
const identify = ({ ino, birthtimeNs }) => `${ino}:${birthtimeNs}`;
let isDiskBroken = false;

fs.fsyncSync = (descriptor) => {
  if (isDiskBroken) throw Object.assign(new Error('I/O error'), { code: 'EIO' });
  const path = fs.readlinkSync(`/proc/self/fd/${descriptor}`);
  const stats = fs.statSync(path, { bigint: true });
  const entryOf = (name) => [name, fs.lstatSync(join(path, name), { bigint: true })];
  disk.set(identify(stats), stats.isDirectory() ? fs.readdirSync(path).map(entryOf) : fs.readFileSync(path));
};
syncBuiltinESMExports();

function restore(stats, path) {
  const synced = disk.get(identify(stats));
  if (!stats.isDirectory()) return fs.writeFileSync(path, synced ?? '');
  fs.mkdirSync(path);
  for (const [name, entry] of synced ?? []) restore(entry, join(path, name));
}

mock.timers.enable({ apis: ['setInterval'] });
const { db, boss } = (await openStore({ dataDir, databaseUrl: null, onError: console.error })).connection;
const redoPoint = async () => (await sql`select redo_lsn from pg_control_checkpoint()`.execute(db)).rows[0].redo_lsn;

await sql`create table notes as select 'before the checkpoint' as note`.execute(db);
const before = await redoPoint();
mock.timers.tick(300_000);
if ((await redoPoint()) === before) throw new Error('There was no checkpoint.');
// The queue's own statements are not synced, which must not carry over to the next commit.
await boss.db.executeSql('select 1');
await sql`insert into notes values ('after it')`.execute(db);
restore(fs.statSync(dataDir, { bigint: true }), survivor);

isDiskBroken = ending === 'broken disk';
await sql`insert into notes values ('too late')`.execute(db);
console.log('Committed');
process.exit(0);
