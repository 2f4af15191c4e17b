import { say } from '../../support/model/steps.ts';

export const GUIDED = { AGENT_MODEL_MODE: 'guided', AGENT_MODEL_WINDOW: '8000' };

export const answer = (code, remark = '') => say(`${remark}\n\`\`\`js\n${code}\n\`\`\``);

/** In tokens, counted high, with the room that each request asks for its answer. */
export const requestSizes = ({ requests }, bytesPerToken = 3.2) =>
  requests.map(
    ({ text, body }) =>
      Buffer.byteLength(text) / bytesPerToken +
      (body.max_output_tokens ?? body.max_completion_tokens ?? body.max_tokens),
  );
