import { Kysely, sql } from 'kysely';
import pg from 'pg';
import { DatabaseLost, OutageAwareDialect } from '../../src/store/outage.ts';

const refusal = (code) => Object.assign(new pg.DatabaseError('No.', 0, 'error'), { code });
const failingQuery = (error) => async () => ({ query: () => Promise.reject(error), release() {} });
const ask = (connect) => sql`select 1`.execute(new Kysely({ dialect: new OutageAwareDialect({ connect }) }));

test.each([
  ['no connection', () => Promise.reject(new Error('connect ECONNREFUSED'))],
  ['a broken connection', failingQuery(new Error('Connection terminated unexpectedly'))],
  ['a shutdown', failingQuery(refusal('57P01'))],
  ['a full disk', failingQuery(refusal('53100'))],
])('%s is an outage', (_, connect) => expect(ask(connect)).rejects.toBeInstanceOf(DatabaseLost));

test('a query that is refused is none', () =>
  expect(ask(failingQuery(refusal('23505')))).rejects.toBeInstanceOf(pg.DatabaseError));
