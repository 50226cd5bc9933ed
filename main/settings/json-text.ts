import {
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { isObject } from '../contract/objects.ts';
import { Refusal } from '../contract/refusal.ts';
import { editMember, eolOf } from './json-edit.ts';

// JSON with comments, read and edited as text so that a person's layout survives. No message here quotes a value,
// since the value may be a key.

export type JsonObject = Record<string, unknown>;

const BOM = '\uFEFF';

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON; names and text go in straight double quotes',
  InvalidEscapeCharacter: 'a backslash in text must be doubled',
  UnexpectedEndOfString: 'the closing quote is missing',
  UnexpectedEndOfComment: 'the comment is never closed',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing "}" is missing',
  CloseBracketExpected: 'a closing "]" is missing',
  EndOfFileExpected: 'there is text after the last "}"',
};

export class JsonText {
  /** A null member is left out, as in a merge patch. */
  readonly value: JsonObject;
  private readonly bom: string;
  private readonly text: string;
  private readonly root: Node | undefined;

  /** Refuses with `line N: cause`. */
  constructor(source: string) {
    this.bom = source.startsWith(BOM) ? BOM : '';
    this.text = source.slice(this.bom.length);
    const errors: ParseError[] = [];
    this.root = parseTree(this.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [error] = errors;
    if (error) this.refuse(error.offset, CAUSES[printParseErrorCode(error.error)] ?? 'this is not valid JSON');
    const value = this.root ? this.valueOf(this.root) : {};
    this.value = isObject(value) ? value : this.refuse(0, 'the file must hold one object, in { }');
  }

  /** The line of the value at `path`, or of the nearest one around it. */
  lineOf(path: JSONPath): number {
    const node = this.root && findNodeAtLocation(this.root, path);
    if (node) return this.lineAt(node.offset);
    return path.length > 0 ? this.lineOf(path.slice(0, -1)) : 1;
  }

  /** The text after a JSON merge patch (RFC 7396). */
  patched(patch: JsonObject): string {
    const eol = eolOf(this.text);
    let text = this.root ? this.text : `${this.text.trim() && this.text + eol}{}${eol}`;
    for (const [path, value] of changes(this.value, patch)) text = editMember(text, path, value);
    return this.bom + text;
  }

  private valueOf(node: Node): unknown {
    if (node.type === 'array') return node.children?.map((child) => this.valueOf(child));
    if (node.type !== 'object') return node.value;
    const members = new Map<string, unknown>();
    for (const { children: [name, value] = [], offset } of node.children ?? []) {
      if (members.has(name?.value)) this.refuse(offset, `"${name?.value}" is set twice; keep one`);
      members.set(name?.value, value && this.valueOf(value));
    }
    return Object.fromEntries([...members].filter(([, value]) => value !== null));
  }

  private lineAt(offset: number): number {
    return this.text.slice(0, offset).split(/\r\n?|\n/).length;
  }

  private refuse(offset: number, cause: string): never {
    throw new Refusal(`line ${this.lineAt(offset)}: ${cause}`);
  }
}

/** The smallest edits that carry out a merge patch. An undefined value removes. */
function* changes(target: JsonObject, patch: JsonObject, at: string[] = []): Generator<[string[], unknown]> {
  for (const [name, wanted] of Object.entries(patch)) {
    if (wanted === undefined) continue;
    const path = [...at, name];
    const present = Object.hasOwn(target, name) ? target[name] : undefined;
    if (isObject(wanted) && isObject(present)) yield* changes(present, wanted, path);
    else if (JSON.stringify(withoutNulls(wanted)) !== JSON.stringify(present)) yield [path, withoutNulls(wanted)];
  }
}

function withoutNulls(value: unknown): unknown {
  if (!isObject(value)) return value ?? undefined;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, withoutNulls(member)]));
}
