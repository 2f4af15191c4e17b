// The rules that real servers enforce on a conversation.

/** Returns the error with which a server would refuse these messages, or undefined. */
export function errorInHistory(messages) {
  let unanswered = new Set();
  for (const message of [...messages, { role: 'end' }]) {
    if (message.role === 'tool') {
      if (unanswered.delete(message.tool_call_id)) continue;
      return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'.";
    }
    if (unanswered.size) {
      return "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.";
    }
    const calls = message.tool_calls ?? [];
    if (!calls.every(hasJsonArguments)) return 'The arguments of a tool call in the history are not valid JSON.';
    unanswered = new Set(calls.map(({ id }) => id));
  }
  return undefined;
}

function hasJsonArguments(call) {
  try {
    JSON.parse(call.function.arguments);
    return true;
  } catch {
    return false;
  }
}
