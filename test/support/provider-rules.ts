// What the scripted providers' wires share.

export const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
export const event = (type, fields = {}) => `event: ${type}\n${data({ type, ...fields })}`;
export const bearerOf = (headers) => headers.authorization?.replace('Bearer ', '');
export const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
export const promptTokens = ({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite;
export const openaiError = (status, message) => ({
  error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', code: null },
});

export function must(holds, complaint) {
  if (!holds) throw new Error(complaint);
}

export function onlyFields(object, fields) {
  for (const field of Object.keys(object)) must(fields.split(' ').includes(field), `Unknown field "${field}".`);
}

export function checkName(name, pattern = /^[\w-]{1,64}$/) {
  must(typeof name === 'string' && pattern.test(name), `The tool name "${name}" does not match ${pattern}.`);
  return name;
}

export function checkDeclared(tools, pattern?) {
  for (const { name, schema } of tools) {
    checkName(name, pattern);
    must(!schema || schema.type === 'object', `The schema of ${name} must have the type "object".`);
    must(!(schema?.oneOf ?? schema?.anyOf ?? schema?.allOf), `The schema of ${name} has a union at its root.`);
  }
  must(new Set(tools.map(({ name }) => name)).size === tools.length, 'Tool names must be unique.');
  return tools;
}

/** Each call must be answered by the results that directly follow it, and by nothing else. */
export function checkPairs(messages) {
  let open = [];
  for (const { role, calls = [], callId } of messages) {
    if (role === 'tool') {
      must(open.includes(callId), `The result ${callId} follows no call.`);
      open = open.filter((id) => id !== callId);
    } else {
      must(open.length === 0, `The call ${open} has no result.`);
      open = calls.map(({ id }) => id);
      must(new Set(open).size === open.length, 'Call ids must be unique.');
    }
  }
  must(open.length === 0, `The call ${open} has no result.`);
  return messages;
}

export function checkBase64(payload) {
  must(/^[A-Za-z0-9+/]+=*$/.test(payload ?? ''), 'An image must be bare base64.');
  return payload;
}

export const imageOfUrl = (url) => checkBase64(url?.match(/^data:image\/\w+;base64,(.*)$/)?.[1]);
