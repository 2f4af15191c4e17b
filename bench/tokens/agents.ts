// The two kinds of agent that are compared.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import OpenAI from 'openai';
import { z } from 'zod';
import { clip } from '../../src/agent/clip.ts';
import { bashTool } from '../../src/agent/tools/bash.ts';
import type { Project } from '../../src/languages/project.ts';
import type { Checkout } from '../../src/workspace/checkout.ts';
import type { Case } from './cases.ts';

const MAX_TURNS = 60;
const MAX_RESULT_LENGTH = 10_000;
const INSTRUCTIONS = `Fix the issue in this repository, and add a test for it. Dependencies are installed, and there is no
network. When you are done, answer with a short summary and no tool call.`;

const commandSchema = z.object({ command: z.string() });
const resultSchema = z.object({ commit: z.string().nullish(), proof: z.string().nullish() });

export interface Endpoint {
  readonly url: string;
  readonly model: string;
}

/** One conversation with one tool, and nothing that checks its result. Returns the tree that it leaves. */
export async function bashLoop(
  bug: Case,
  checkout: Checkout,
  project: Project,
  { url, model }: Endpoint,
): Promise<string> {
  const client = new OpenAI({ baseURL: url, apiKey: 'unused', defaultHeaders: { 'x-agent-stage': 'bash' } });
  const bash = bashTool(checkout.sandbox, { ...project, serve: undefined, timeoutMs: 600_000 });
  const parameters = z.toJSONSchema(commandSchema, { target: 'openapi-3.0' });
  const tools = [{ type: 'function', function: { name: 'bash', description: bash.description, parameters } } as const];
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: 'system', content: INSTRUCTIONS },
    { role: 'user', content: `${bug.title}\n\n${bug.body}` },
  ];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const message = (await client.chat.completions.create({ model, messages, tools })).choices[0]?.message;
    if (!message?.tool_calls?.length) break;
    messages.push(message);
    for (const call of message.tool_calls.filter((each) => each.type === 'function')) {
      const output = await bash.run(commandSchema.parse(JSON.parse(call.function.arguments)));
      messages.push({ role: 'tool', tool_call_id: call.id, content: clip(output, MAX_RESULT_LENGTH) });
    }
  }
  await checkout.capture();
  return checkout.capture(await checkout.leftOut());
}

/** Runs `redgreen fix` of the given clone, on a new copy of the repository that ends at the base commit. */
export async function redgreenFix(
  bug: Case,
  { clone, source, base, scratch }: Readonly<Record<'clone' | 'source' | 'base' | 'scratch', string>>,
  { url, model }: Endpoint,
): Promise<{ patch: Uint8Array; proof: string | null }> {
  const repo = path.join(scratch, 'repository');
  fs.mkdirSync(repo, { recursive: true });
  const git = execa({ cwd: repo, encoding: 'buffer', stripFinalNewline: false });
  await git`git init --quiet --initial-branch main`;
  await git`git fetch --quiet ${source} ${base}`;
  await git`git reset --quiet --hard ${base}`;
  const env = { OPENAI_BASE_URL: url, AGENT_MODEL: model, AGENT_DATA_DIR: path.join(scratch, 'data') };
  const args = [path.join(clone, 'bin/redgreen.js'), 'fix', `${bug.title}\n\n${bug.body}`, '--repo', repo, '--json'];
  const { stdout } = await execa(process.execPath, args, { cwd: scratch, env, reject: false, stderr: 'inherit' });
  const { commit, proof = null } = resultSchema.parse(JSON.parse(stdout));
  return { patch: (await git`git diff --binary ${base} ${commit ?? base}`).stdout, proof };
}
