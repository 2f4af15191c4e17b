// What the model says in one scenario, and the record of what it was told.
import { randomBytes } from 'node:crypto';
import { complete } from './complete.ts';
import { DEFAULT_RESULTS, DEFAULT_SCRIPTS, submit } from './steps.ts';

export class Script {
  requests = [];
  violations = [];
  quirks = [];
  #queues = {};
  #conversations = [];
  #calls = new Map(); // id → { conversation, step, result }

  /** Scripts the stage's next conversation. The last script repeats, and so does a script's last step. */
  on(stage, ...steps) {
    this.#queues[stage] = [...(this.#queues[stage] ?? []), steps.flat()];
    return this;
  }

  /** Makes the server behave like a particular one; see quirks.ts. */
  quirk(quirk) {
    this.quirks.push(quirk);
    return this;
  }

  get stages() {
    return this.#conversations.map(({ stage }) => stage);
  }
  get tasks() {
    return [...new Set(this.requests.filter(({ stage }) => stage !== 'learn').map(({ task }) => task))];
  }

  /** The opening prompt of each conversation of a stage. */
  prompts = (stage) => this.#conversations.filter((each) => each.stage === stage).map(({ prompt }) => prompt);
  timesAsked = (stage) => this.prompts(stage).length;
  saw = (text, stage) =>
    this.requests.some((request) => (!stage || request.stage === stage) && request.text.includes(text));

  /** What the product answered when the model first took this step. */
  resultOf = (step) =>
    [...this.#calls.values()].find((call) => call.step === step && call.result !== undefined)?.result;

  async answer(request) {
    const conversation = this.#conversationOf(request);
    const step = await this.#nextStep(conversation, request);
    if (!step.tool) return { message: { content: step.text }, finish: 'stop' };

    const usual = step.tool === 'submit' ? (DEFAULT_RESULTS[request.stage] ?? { summary: 'Nothing of note.' }) : {};
    const schema = request.tools.find(({ name }) => name === step.tool)?.parameters;
    const json = JSON.stringify(complete({ ...usual, ...step.args }, schema));
    const id = `call_${randomBytes(9).toString('hex')}`;
    this.#calls.set(id, { conversation, step });
    conversation.underWay ||= !step.truncated;
    const toolCall = {
      id,
      type: 'function',
      function: { name: step.tool, arguments: step.truncated ? json.slice(0, -2) : json },
    };
    return {
      message: { content: null, tool_calls: [toolCall] },
      finish: step.truncated ? 'length' : 'tool_calls',
      extraTokens: step.tokens,
    };
  }

  /** A request goes on with the conversation whose tool calls it holds, or one that has made none yet. */
  #conversationOf({ stage, task, text, results }) {
    const known = results.filter(({ id }) => this.#calls.has(id));
    for (const { id, content } of known) this.#calls.get(id).result ??= content;
    const ongoing = this.#calls.get(known.at(-1)?.id)?.conversation;
    if (ongoing?.stage === stage) return ongoing;

    const latest = this.#conversations.findLast((each) => each.stage === stage);
    if (latest?.task === task && !latest.underWay) return latest;
    const steps = this.#queues[stage]?.shift() ?? latest?.steps ?? DEFAULT_SCRIPTS[stage] ?? [submit({})];
    this.#conversations.push({ stage, task, steps, prompt: text, position: 0 });
    return this.#conversations.at(-1);
  }

  async #nextStep(conversation, request) {
    const { steps } = conversation;
    const step = steps[Math.min(conversation.position++, steps.length - 1)];
    if (!step.happen) return typeof step === 'function' ? step(request) : step;
    step.happened ??= Promise.resolve().then(step.happen);
    await step.happened;
    return this.#nextStep(conversation, request);
  }
}
