// Ways in which real servers differ. `refuse` may turn a request down; `decorate` may add to a reply.
export const apiError = (status, code, message, more = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message, type: 'invalid_request_error', param: null, code, ...more } },
});

export const needsReasoningBack = () => ({
  decorate: (message) => Object.assign(message, { reasoning_content: `Thinking about ${message.tool_calls?.[0].id}.` }),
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

export const cannotSee = () => ({
  refuse: ({ body }) =>
    JSON.stringify(body).includes('"image_url"') &&
    apiError(400, null, 'Invalid content type. image_url is only supported by certain models.'),
});
