import { loadManifest } from '../../src/config/manifest.ts';

test('the App asks for these permissions and no more', () => {
  expect(loadManifest().default_permissions).toEqual({
    actions: 'read',
    checks: 'write',
    contents: 'write',
    issues: 'write',
    merge_queues: 'read',
    metadata: 'read',
    pull_requests: 'write',
  });
});
