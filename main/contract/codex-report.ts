import type { Check, CodexBinary } from './codex.ts';

export const describeBinary = ({ version, source, path }: CodexBinary): string => `${version} (${source}) at ${path}`;

/** The doctor's report as plain text in columns. */
export function formatChecks(checks: Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.map(({ name, status, detail }) => {
    const head = `${status.padEnd(7)}  ${name.padEnd(width)}  `;
    return head + detail.replaceAll('\n', `\n${' '.repeat(head.length)}`);
  });
  return lines.join('\n');
}
