import nock from 'nock';
import { registerApp } from '../../../src/hosts/github/api/app.ts';

const API = 'http://127.0.0.1:4999/api/v3';
const conversion = () => nock(API).post('/app-manifests/c0de/conversions');

beforeAll(() => nock.disableNetConnect());
afterAll(() => {
  nock.enableNetConnect();
  nock.restore();
});

test("a code is traded for the App's credentials", async () => {
  const url = 'https://github.test/apps/fixer';
  conversion().reply(201, {
    id: 7,
    name: 'Fixer',
    html_url: url,
    pem: 'key',
    webhook_secret: 'hush',
    client_id: 'x',
    client_secret: 'y',
  });
  expect(await registerApp(API, 'c0de')).toEqual({
    id: 7,
    name: 'Fixer',
    url,
    privateKey: 'key',
    webhookSecret: 'hush',
    oauth: { clientId: 'x', clientSecret: 'y' },
  });
});

test.each([
  [404, 'no longer accepts this code'],
  [502, 'GitHub answered 502'],
  [200, 'Check GHE_HOST'],
])('a %i without credentials is explained', async (status, words) => {
  conversion().reply(status, { message: 'no' });
  await expect(registerApp(API, 'c0de')).rejects.toThrow(words);
});

test('a GitHub that cannot be reached is explained', async () => {
  conversion().replyWithError(new Error('reset'));
  await expect(registerApp(API, 'c0de')).rejects.toThrow('could not be reached');
});
