import { isObject } from '../../contract/objects.ts';
import { type Json, objectsIn } from '../policy/wire.ts';

const SCHEMA_MAPS = ['properties', 'patternProperties'];
const SCHEMA_HOLDERS = ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf', 'not'];
/** `encrypted` is Codex's own. */
const NOT_FOR_MODELS = new Set(['$ref', '$defs', 'definitions', '$schema', '$id', '$comment', 'encrypted']);
/** References that refer to each other can double a schema at each level. */
const MAX_INLINED = 2_000;

const mapValues = (object: Json, map: (value: unknown) => unknown): Json =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value)]));
const propertiesOf = (schema: Json): Json => (isObject(schema.properties) ? schema.properties : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function lookUp(root: Json, reference: string): unknown {
  const [start, ...steps] = reference.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const descend = (node: unknown, step: string) =>
    node && Object.hasOwn(node, step) ? (node as Json)[step] : undefined;
  return start === '#' ? steps.reduce(descend, root) : undefined;
}

/** The schema with its references written out. Where one leads back to itself, only its type is kept. */
function inline(root: Json): Json {
  let inlined = 0;
  const visit = (node: unknown, path: string[]): unknown => {
    if (Array.isArray(node)) return node.map((entry) => visit(entry, path));
    // `true` allows anything, as `{}` does, but Ollama cannot read it.
    if (!isObject(node)) return node === true ? {} : node;
    let schema: Json = {};
    if (typeof node.$ref === 'string') {
      const target = lookUp(root, node.$ref);
      const endless = path.includes(node.$ref) || ++inlined > MAX_INLINED;
      if (isObject(target)) schema = endless ? { type: target.type } : (visit(target, [...path, node.$ref]) as Json);
    }
    for (const keyword in node) {
      const value = node[keyword];
      if (SCHEMA_HOLDERS.includes(keyword)) schema[keyword] = visit(value, path);
      else if (SCHEMA_MAPS.includes(keyword) && isObject(value))
        schema[keyword] = mapValues(value, (child) => visit(child, path));
      else if (!NOT_FOR_MODELS.has(keyword)) schema[keyword] = value;
    }
    if (schema.type === 'array') schema.items ??= {};
    return schema;
  };
  return visit(root, ['#']) as Json;
}

/** One object for a union of objects: every branch's properties, and as required those that every branch requires. */
function mergeBranches({ oneOf, anyOf, allOf, ...own }: Json): Json {
  const [all, some] = [[allOf], [oneOf, anyOf]].map((lists) => lists.flatMap(objectsIn).map(mergeBranches)) as [
    Json[],
    Json[],
  ];
  if (all.length + some.length === 0) return own;
  const forms = new Map<string, Map<string, unknown>>();
  for (const [name, form] of [own, ...all, ...some].flatMap((branch) => Object.entries(propertiesOf(branch)))) {
    forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(form), form));
  }
  const properties = [...forms].map(([name, each]) => [
    name,
    each.size > 1 ? { anyOf: [...each.values()] } : [...each.values()][0],
  ]);
  const shared = listOf(some[0]?.required).filter((name) =>
    some.every(({ required }) => listOf(required).includes(name)),
  );
  const required = new Set([...[own, ...all].flatMap((branch) => listOf(branch.required)), ...shared]);
  return { ...own, properties: Object.fromEntries(properties), required: [...required] };
}

/** A tool's parameters as every provider takes them: an object at the root, and no references. */
export function plainSchema(schema: Json | undefined): Json {
  const { enum: _values, not: _excluded, ...root } = mergeBranches(inline(schema ?? {}));
  return { ...root, type: 'object', properties: propertiesOf(root) };
}

const GEMINI_KEYWORDS = new Set(
  'title description nullable minItems maxItems minProperties maxProperties minLength maxLength pattern default minimum maximum'.split(
    ' ',
  ),
);
const GEMINI_FORMATS: unknown[] = ['date-time', 'float', 'double', 'int32', 'int64'];

function typeOf(schema: Json, values: unknown[]): unknown {
  if (schema.properties) return 'object';
  if (schema.items) return 'array';
  return values.length > 0 && values[0] !== null ? typeof values[0] : 'string';
}

/** A plain schema in the part of OpenAPI that Gemini takes. It refuses a whole request over one unknown keyword. */
export function geminiSchema(node: unknown): Json {
  if (!isObject(node)) return { type: 'string' };
  const { allOf, ...own } = node;
  const parts = objectsIn(allOf);
  const merged = parts.some(({ properties }) => properties) ? mergeBranches({ allOf, properties: own.properties }) : {};
  const schema: Json = Object.assign({}, ...parts, own, merged);
  const kept = Object.fromEntries(Object.entries(schema).filter(([keyword]) => GEMINI_KEYWORDS.has(keyword)));

  const types = Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [];
  const branches = types.length > 0 ? types : schema.properties ? [] : [schema.anyOf, schema.oneOf].flatMap(objectsIn);
  if (branches.length > 0) {
    const forms = branches.filter(({ type }) => type !== 'null').map(geminiSchema);
    const nullable = forms.length < branches.length && { nullable: true };
    return forms.length > 1
      ? { ...kept, anyOf: forms, ...nullable }
      : { ...(forms[0] ?? { type: 'string' }), ...kept, ...nullable };
  }

  const values = 'const' in schema ? [schema.const] : listOf(schema.enum).filter((value) => value !== null);
  const type = schema.type === 'null' ? 'string' : (schema.type ?? typeOf(schema, values));
  const reduced: Json = { type, ...kept };
  if (GEMINI_FORMATS.includes(schema.format)) reduced.format = schema.format;
  if (values.length > 0 && type === 'string') reduced.enum = values.map(String);
  // Only strings can be listed, so the model learns of other values in words.
  else if (values.length > 0)
    reduced.description = `${kept.description ?? ''} One of: ${JSON.stringify(values)}.`.trim();
  if (type === 'array')
    reduced.items = geminiSchema(Array.isArray(schema.items) ? { anyOf: schema.items } : schema.items);
  if (type === 'object' && isObject(schema.properties)) {
    reduced.properties = mapValues(schema.properties, geminiSchema);
    reduced.required = listOf(schema.required).filter((name) => Object.hasOwn(propertiesOf(schema), String(name)));
  }
  return reduced;
}
