const STEPS = ['Freeze the branch', '  Tell the on-call engineer', 'Run `npm test`', 'Tag the **release**'];
const RISKS = {
  columns: ['Service', 'Owner', 'What could go wrong', 'Requests', 'Ready'],
  rows: [
    [
      'checkout',
      'Zoë Müller',
      'Carts that were saved before the migration lose their discount codes, so customers are charged in full.',
      125000,
      true,
    ],
    ['search', 'R&D <core>', 'The index needs a rebuild.', 98.5, false],
    ['billing', 'Finance', '=HYPERLINK("x", "y")', -3],
  ],
};

export const REPORT = {
  title: 'Release 2.0: readiness & risks',
  subtitle: 'For the engineering leads',
  sections: [
    {
      heading: 'Summary',
      blocks: [
        {
          text: 'The release is **ready**, but for one migration. It changes how `sum()` treats an empty list, which three services rely on.',
        },
        { bullets: ['All 412 tests pass', '  Two are flaky', 'The API does not change'] },
      ],
    },
    { heading: 'Risks', level: 2, blocks: [{ table: RISKS }] },
    { heading: 'Rollout', blocks: [{ steps: STEPS }, { code: 'git tag v2.0.0\n\n  git push --tags' }] },
  ],
};
