// Runs in the sandbox, on any Node from 8. Each result is appended as it is known, so a crash loses none.
const { appendFileSync } = require('fs');

const path = process.env.REDGREEN_REPORT;

/** A later line with the same `key` replaces an earlier one. */
exports.record = (entry) => appendFileSync(path, `${JSON.stringify(entry)}\n`);

exports.describe = (error) => {
  const { name = 'Error', message = String(error), stack } = error || {};
  const text = String(stack || '');
  return text.includes(message) ? text : `${name}: ${message}\n${text}`;
};
