// The baseline, as a process: Probot's own server with one handler that inserts a row and one that does nothing.
import pg from 'pg';
import { type Probot, run } from 'probot';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
await pool.query('create table bare (like deliveries including all)');

await run((app: Probot) => {
  app.on('issues.labeled', async ({ id, name, payload }) => {
    await pool.query('insert into bare (id, event, payload) values ($1, $2, $3)', [id, name, JSON.stringify(payload)]);
  });
  app.on('issue_comment.created', () => {});
});
process.send?.('listening');
