import { isRegistryPackage } from '../../../src/stages/code/install-tool.ts';

test.each(['ms', '@types/node@^24.1', 'requests[socks]>=2,<3', 'example.test/a/b@v1.2.0', 'org.a:b-c:1.0'])(
  '%s may name a package',
  (name) => expect(isRegistryPackage(name)).toBe(true),
);

test.each([
  ...['', '-g', '--registry=x', 'a b', 'a;b', '$(a)', 'a\nb', './a', '/a', 'a/../b', 'a.tgz', 'https://a.test/b'],
  ...['git+ssh:a', 'github:a/b', 'a@file:b', 'a@./b', 'a@~/b'],
])('%j does not', (name) => expect(isRegistryPackage(name)).toBe(false));
