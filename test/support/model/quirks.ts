// Ways in which real servers differ. `refuse` may turn a request down; `adorn` may add to a reply.
export const apiError = (status, code, message, more = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message, type: 'invalid_request_error', param: null, code, ...more } },
});

export const refusesParameter = (param, instead) => ({
  refuse: ({ body }) =>
    param in body &&
    apiError(
      400,
      'unsupported_parameter',
      `Unsupported parameter: '${param}' is not supported with this model.${instead ? ` Use '${instead}' instead.` : ''}`,
      { param },
    ),
});

export const needsReasoningBack = () => ({
  adorn: (message) => Object.assign(message, { reasoning_content: `Thinking about ${message.tool_calls?.[0].id}.` }),
  refuse: ({ messages }) =>
    messages.some(
      (message) => message.tool_calls && message.reasoning_content !== `Thinking about ${message.tool_calls[0].id}.`,
    ) &&
    apiError(
      400,
      'invalid_request_error',
      'The `reasoning_content` in the thinking mode must be passed back to the API.',
    ),
});

export function rateLimited(stage, times) {
  let left = times;
  return {
    refuse: (request) =>
      request.stage === stage &&
      left-- > 0 &&
      apiError(
        429,
        'rate_limit_exceeded',
        'Rate limit reached. Please try again in 1s.',
        { type: 'requests' },
        { 'retry-after': '1' },
      ),
  };
}

export const outOfQuota = (applies) => ({
  refuse: (request) =>
    applies(request) &&
    apiError(
      429,
      'insufficient_quota',
      'You exceeded your current quota, please check your plan and billing details.',
      { type: 'insufficient_quota' },
    ),
});

export const contextWindow = (size) => ({
  refuse: ({ tokens }) =>
    tokens > size &&
    apiError(
      400,
      'context_length_exceeded',
      `This model's maximum context length is ${size} tokens. However, your messages resulted in ${tokens} tokens. Please reduce the length of the messages.`,
      { param: 'messages' },
    ),
});

export const cannotSee = () => ({
  refuse: ({ body }) =>
    JSON.stringify(body).includes('"image_url"') &&
    apiError(400, null, 'Invalid content type. image_url is only supported by certain models.'),
});
