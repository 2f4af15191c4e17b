// A shell script as the operator's agent, installed where a sandbox sees it only if it is mounted.
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readEnvironment } from '../../../src/config/environment.ts';

const CALL = `fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST',
  headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
  body: JSON.stringify({ model: process.env.AGENT_MODEL, messages: [{ role: 'user', content: 'Hello '.repeat(process.env.WORDS ?? 1) }] }),
}).then((answer) => answer.text()).then(console.log)`;

/** Gives a function from a script to a coder. In the script, `call` calls the model, and `$task` is its input. */
export function useScriptAgents() {
  const folder = mkdtempSync('/tmp/redgreen-agents-');
  afterAll(() => rmSync(folder, { recursive: true }));
  return (script, variables = {}) => {
    const program = join(mkdtempSync(join(folder, 'agent-')), 'scripted');
    writeFileSync(program, `#!/bin/sh\ntask=$(cat)\ncall() { node -e "${CALL}"; }\n${script}\n`);
    chmodSync(program, 0o755);
    return readEnvironment({ AGENT_CODER: program, ...variables }).coder;
  };
}

export const report = (fields) => `echo 'REPORT: ${JSON.stringify({ title: 'Title', summary: 'Why.', ...fields })}'`;
export const FIX = "sed -i '/shift/d' src/total.sh";
