import { findGoRegistries } from '../../src/languages/go/host.ts';

test("the operator's module proxies reach commands without their credentials", async () => {
  const found = await findGoRegistries({
    PATH: process.env.PATH,
    GOPROXY: 'https://me:canary@mirror.test/go|other.test,direct',
    GOSUMDB: 'sums.test+0a+key',
  });
  expect(found?.urls.map(String)).toEqual(['https://mirror.test/go', 'https://other.test/', 'https://sums.test/']);
  expect(found?.credentials).toHaveLength(1);
  expect(found?.environment('/', 'http://127.0.0.1:9')).toMatchObject({
    GOPROXY: 'https://mirror.test/go|https://other.test/,direct',
    GOSUMDB: 'sums.test+0a+key',
  });
}, 60_000);
