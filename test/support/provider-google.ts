import {
  checkBase64,
  checkDeclared,
  checkName,
  data,
  isObject,
  must,
  onlyFields,
  promptTokens,
} from './provider-rules.ts';

const PATH = /^\/v1beta\/models\/([^:]+):streamGenerateContent\?alt=sse$/;
const NAME = /^[A-Za-z_][\w.:-]{0,63}$/;
const KEYWORDS =
  'type format title description nullable enum items minItems maxItems properties required minProperties ' +
  'maxProperties minLength maxLength pattern anyOf default minimum maximum';

const having = (content, field) => content?.parts.filter((part) => part[field] !== undefined) ?? [];

function checkSchema(schema) {
  onlyFields(schema, KEYWORDS);
  must(!Array.isArray(schema.type), 'A type must not be a list.');
  must(schema.enum?.every((value) => typeof value === 'string') ?? true, 'Enum values must be strings.');
  must(schema.type !== 'array' || schema.items, 'An array needs items.');
  must(schema.required?.every((name) => schema.properties?.[name]) ?? true, 'A required property is not defined.');
  [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items]
    .filter(Boolean)
    .forEach(checkSchema);
  return schema;
}

function readContent(content, index, contents, signed) {
  must(['user', 'model'].includes(content.role) && content.parts.length > 0, 'A turn needs a role and parts.');
  const calls = having(content, 'functionCall');
  const results = having(content, 'functionResponse').map(({ functionResponse }) => functionResponse);
  must(index > 0 || calls.length === 0, 'A function call must follow a user turn.');
  must(having(contents[index + 1], 'functionResponse').length === calls.length, 'Each call needs one response.');
  must(calls.length === 0 || calls[0].thoughtSignature, 'Function call is missing a thought_signature.');
  for (const { thoughtSignature } of having(content, 'thoughtSignature')) {
    must(
      signed.has(thoughtSignature) || thoughtSignature === 'skip_thought_signature_validator',
      'Corrupted thought signature.',
    );
  }
  if (results.length > 0) {
    must(
      results.length === content.parts.length && results.every(({ response }) => isObject(response)),
      'Malformed responses.',
    );
    return results.map(({ response }) => ({ role: 'tool', text: response.output, images: [] }));
  }
  const named = calls.map(({ functionCall: { name, args } }) => ({ name: checkName(name, NAME), input: args }));
  return {
    role: content.role === 'model' ? 'assistant' : 'user',
    text: having(content, 'text')
      .map(({ text }) => text)
      .join('\n'),
    images: having(content, 'inlineData').map(({ inlineData }) => checkBase64(inlineData.data)),
    calls: named.length > 0 ? named : undefined,
  };
}

export const google = {
  base: '',
  path: PATH,
  keyOf: (headers) => headers['x-goog-api-key'],
  error: (code, message) => ({
    error: { code, message, status: code === 429 ? 'RESOURCE_EXHAUSTED' : 'INVALID_ARGUMENT' },
  }),
  reports: (usage) => ({ ...usage, input: usage.input + usage.cacheWrite, cacheWrite: 0 }),

  read({ body, url }, signed) {
    onlyFields(body, 'contents systemInstruction tools toolConfig generationConfig');
    const { thinkingLevel, thinkingBudget } = body.generationConfig?.thinkingConfig ?? {};
    must(thinkingLevel === undefined || thinkingBudget === undefined, 'Set only one of level and budget.');
    const tools = (body.tools?.[0].functionDeclarations ?? []).map(({ parameters, ...tool }) => ({
      ...tool,
      schema: parameters && checkSchema(parameters),
    }));
    return {
      model: decodeURIComponent(url.match(PATH)[1]),
      effort: thinkingLevel?.toLowerCase() ?? thinkingBudget,
      system: body.systemInstruction?.parts[0].text ?? '',
      messages: body.contents.flatMap((content, index, all) => readContent(content, index, all, signed)),
      declared: checkDeclared(tools, NAME),
    };
  },

  frames({ thinking, text, calls, cutOff, usage }, { model }, sign) {
    const chunk = (part, ending = {}, rest = {}) =>
      data({
        candidates: [{ content: { parts: [part], role: 'model' }, ...ending, index: 0 }],
        ...rest,
        modelVersion: model,
      });
    const thoughtsTokenCount = usage.output >> 1;
    const usageMetadata = {
      promptTokenCount: promptTokens(usage),
      cachedContentTokenCount: usage.cacheRead,
      candidatesTokenCount: usage.output - thoughtsTokenCount,
      thoughtsTokenCount,
    };
    return {
      body: [
        ...thinking.map((piece) => chunk({ text: piece, thought: true })),
        ...text.map((piece) => chunk({ text: piece })),
        ...calls.map(({ name, object }, index) =>
          chunk({ functionCall: { name, args: object }, thoughtSignature: index === 0 ? sign() : undefined }),
        ),
      ],
      ending: [chunk({ text: '' }, { finishReason: cutOff ? 'MAX_TOKENS' : 'STOP' }, { usageMetadata })],
    };
  },
};
