/** The tests that do not fit into CI's half hour run only when `TEST_LONG` is set. */
export const runsLongTests = Boolean(process.env.TEST_LONG);

export const longTest = runsLongTests ? test : test.skip;
