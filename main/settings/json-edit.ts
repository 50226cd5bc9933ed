import { applyEdits, createScanner, type Edit, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';

// jsonc-parser's own `modify` drops the comments beside a removed member, and reflows those beside an added one.

/** Sets one member of an object that exists, or removes it where `value` is undefined. Nothing else moves. */
export function editMember(text: string, path: string[], value: unknown): string {
  const object = findNodeAtLocation(
    parseTree(text, [], { allowTrailingComma: true }) as Node,
    path.slice(0, -1),
  ) as Node;
  const name = path.at(-1) as string;
  const old = findNodeAtLocation(object, [name]);
  if (!old) return applyEdits(text, insertion(text, object, name, value));
  if (value === undefined) return applyEdits(text, removal(text, object, old.parent as Node));
  return applyEdits(text, [
    { offset: old.offset, length: old.length, content: spell(text, value, indentAt(text, old.offset)) },
  ]);
}

export const eolOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

const stepOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const endOf = ({ offset, length }: Node) => offset + length;
const lineStart = (text: string, offset: number) =>
  Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
const indentAt = (text: string, offset: number) => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? '';
const insert = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const cut = (offset: number, end: number): Edit => ({ offset, length: end - offset, content: '' });

const spell = (text: string, value: unknown, indent: string) =>
  JSON.stringify(value, null, stepOf(text)).replaceAll('\n', eolOf(text) + indent);

/** The offset of the comma that follows a member, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function insertion(text: string, object: Node, name: string, value: unknown): Edit[] {
  const last = object.children?.at(-1);
  const label = `${JSON.stringify(name)}: `;
  if (last && lineStart(text, last.offset) <= object.offset) {
    return [insert(endOf(last), `, ${label}${JSON.stringify(value)}`)];
  }
  const outer = indentAt(text, object.offset);
  const indent = last ? indentAt(text, last.offset) : outer + stepOf(text);
  const end = text.slice(0, endOf(object) - 1).trimEnd().length;
  const closing = /[\r\n]/.test(text.slice(end, endOf(object))) ? '' : eolOf(text) + outer;
  const line = insert(end, eolOf(text) + indent + label + spell(text, value, indent) + closing);
  return last && commaAfter(text, last) === undefined ? [insert(endOf(last), ','), line] : [line];
}

function removal(text: string, { children = [] }: Node, member: Node): Edit[] {
  const own = commaAfter(text, member);
  const previous = children[children.indexOf(member) - 1];
  const comma = own ?? (previous && commaAfter(text, previous));
  const end = own === endOf(member) ? own + 1 : endOf(member);
  // A member that has its lines to itself takes them along.
  const start = lineStart(text, member.offset);
  const rest = /^[ \t]*(?:\r\n?|\n)/.exec(text.slice(end))?.[0];
  const whole =
    rest && !text.slice(start, member.offset).trim() ? cut(start, end + rest.length) : cut(member.offset, end);
  return comma === undefined || comma === endOf(member) ? [whole] : [whole, cut(comma, comma + 1)];
}
