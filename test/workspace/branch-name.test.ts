import fc from 'fast-check';
import { chooseBranch } from '../../src/workspace/branch-name.ts';

test.each([
  [['main', 'agent/issue-2'], 'agent/issue-1', []],
  [['agent'], 'agent-issue-1', []],
  [['Agent', 'agent-issue-1'], 'agent-issue-1-2', ['agent-issue-1']],
  [['agent/issue-1/x'], 'agent/issue-1-2', []],
  [['Agent/Issue-1', 'agent/issue-1-2'], 'agent/issue-1-3', ['agent/issue-1-2']],
])('beside %j the branch is %s', (existing, free, passedOver) => {
  expect(chooseBranch('agent/issue-1', existing)).toEqual({ free, passedOver });
});

test('the name clashes with no branch, and once it exists it is found again', () => {
  const name = fc
    .array(fc.constantFrom('a', 'A', 'a-a', 'a-2'), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join('/'));
  const holds = (one, other) => `${one}/`.toLowerCase().startsWith(`${other}/`.toLowerCase());
  const property = fc.property(name, fc.array(name), (wanted, existing) => {
    const { free } = chooseBranch(wanted, existing);
    expect(existing.filter((other) => holds(free, other) || holds(other, free))).toEqual([]);
    expect(chooseBranch(wanted, [...existing, free]).passedOver).toContain(free);
  });
  fc.assert(property, { seed: 1 });
});
