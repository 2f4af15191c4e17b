import { randomBytes } from 'node:crypto';
import pg from 'pg';

/** Makes an empty database on the server at `serverUrl`. Returns its address and the way to drop it. */
export async function createDatabase(serverUrl) {
  const name = `redgreen_${randomBytes(6).toString('hex')}`;
  await execute(serverUrl, `create database ${name}`);
  const url = Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
  return { url, drop: () => execute(serverUrl, `drop database ${name} with (force)`) };
}

async function execute(connectionString, statement) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  try {
    await client.query(statement);
  } finally {
    await client.end();
  }
}
