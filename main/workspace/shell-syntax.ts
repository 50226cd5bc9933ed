/** One program of a command line, with quotes removed. Variables and patterns stay as they are written. */
export interface Invocation {
  program: string;
  args: string[];
  /** Where its output is redirected. */
  outputs: string[];
}

const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*(['"]?)(\w+)\1([^\n]*).*?(?:\n\t*\2(?=\r?\n|$)|$)/gs;
const TOKEN = /#[^\n]*|(?:\d|&)?[<>]+[&|]?|[;&|()\n]|(?:[^\s'"\\;&|<>()]|\\.|'[^']*'|"(?:[^"\\]|\\.)*"?)+/gs;
const QUOTING = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;
const BEFORE_PROGRAM = /^(\w+=|([{!]|if|then|elif|else|while|until|do|time)$)/;

/** What a bash command line says that it runs. It is a reading for hints, and nothing may rely on it being complete. */
export function invocationsOf(line: string): Invocation[] {
  const blank = (): Invocation => ({ program: '', args: [], outputs: [] });
  const invocations: Invocation[] = [];
  let current = blank();
  let redirection = '';
  for (const token of line.replaceAll('\\\n', '').replace(HERE_DOCUMENT, '$3').match(TOKEN) ?? []) {
    if (token.startsWith('#')) continue;
    if (/^[\d&]?[<>]/.test(token)) {
      redirection = token;
      continue;
    }
    const word = token.replace(QUOTING, '$1$2$3');
    if (/^[;&|()\n]$/.test(token)) {
      invocations.push(current);
      current = blank();
    } else if (/>\|?$/.test(redirection)) current.outputs.push(word);
    else if (!redirection && current.program) current.args.push(word);
    else if (!redirection && !BEFORE_PROGRAM.test(token)) current.program = word;
    redirection = '';
  }
  return [...invocations, current].filter(({ program, outputs }) => program || outputs.length > 0);
}
