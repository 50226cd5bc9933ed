import type { Element, ElementContent, Root } from 'hast';
import { Check, Copy } from 'lucide-react';
import { Children, createContext, Fragment, memo, type ReactNode, use, useState } from 'react';
import ReactMarkdown, { type Components, type Options } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { EVERYONE, MENTION, sameName } from '../../../main/contract/agent.ts';
import { isWebAddress } from '../../../main/contract/host.ts';
import { IconButton } from '../../ui/button.tsx';
import { classes } from '../../ui/classes.ts';
import { useHighlight } from '../../ui/highlight.ts';
import { attempt } from '../../ui/toast.tsx';
import { Table, useSeatColor } from '../table.ts';
import styles from './markdown.module.css';
import { isSlowToParse } from './markdown-blocks.ts';

const Growing = createContext(false);

/** Untrusted text: its HTML stays text, its images become links, and only http(s) links are links. */
export const Markdown = memo(({ text, growing = false }: { text: string; growing?: boolean }) => (
  <div className={classes(styles.markdown, growing && styles.growing)}>
    <Growing value={growing}>{formatted(text) ?? <p>{text}</p>}</Growing>
  </div>
));

/** Nothing for a text that is better shown as it is. */
function formatted(text: string): ReactNode {
  if (isSlowToParse(text)) return;
  try {
    return ReactMarkdown({ ...OPTIONS, children: text });
  } catch {
    // It nests too deep, for `markMentions` or already for the parser.
    return;
  }
}

function Link({ href = '', children }: { href?: string; children: ReactNode }) {
  if (!isWebAddress(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

// A message's headings are not the page's.
const Heading: Components['h1'] = ({ children }) => <p className={styles.heading}>{children}</p>;

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src, alt }) => <Link href={src}>[Image: {alt || src}]</Link>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  mark: ({ children }) => <Mention text={String(children)} />,
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <div className={styles.wide} tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  // A cell has no other way to break a line.
  td: ({ style, children }) => (
    <td style={style}>{Children.map(children, (child) => (/^<br ?\/?>$/.test(String(child)) ? <br /> : child))}</td>
  ),
  pre({ node }) {
    const code = node?.children[0] as Element;
    const language = /language-(\S+)/.exec(String(code.properties.className))?.[1];
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    return <CodeBlock code={text.replace(/\n$/, '')} language={language} title={code.data?.meta ?? language} />;
  },
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
};

/**
 * Read as a link's definition, `[error]: ENOENT` would not be shown, and `[2]: …` would turn the citations `[1][2]` into
 * "1". HTML would lose its lines.
 */
function keepEveryLine(this: { data(): object }) {
  const { micromarkExtensions } = this.data() as { micromarkExtensions: object[] };
  micromarkExtensions.push({ disable: { null: ['definition', 'gfmFootnoteDefinition', 'htmlFlow'] } });
}

const OPTIONS: Options = {
  remarkPlugins: [[remarkGfm, { singleTilde: false }], keepEveryLine],
  rehypePlugins: [() => (tree: Root) => markMentions(tree, 0)],
  components: COMPONENTS,
};

/** Far more than prose needs, and far less than a browser can lay out. */
const DEEPEST = 40;

/** Wraps each `@word` outside code in a `<mark>`. */
function markMentions(parent: Root | Element, depth: number): void {
  if (depth > DEEPEST) throw new RangeError('The text nests too deep.');
  parent.children = parent.children.flatMap((child): (typeof child | ElementContent)[] => {
    if (child.type === 'element' && child.tagName !== 'code') markMentions(child, depth + 1);
    if (child.type !== 'text' || !child.value.includes('@')) return [child];
    return child.value.split(MENTION).map((value, place) => {
      if (place % 2 === 0) return { type: 'text', value };
      return { type: 'element', tagName: 'mark', properties: {}, children: [{ type: 'text', value: `@${value}` }] };
    });
  }) as ElementContent[];
}

function Mention({ text }: { text: string }) {
  const name = text.slice(1);
  const color = useSeatColor()(name);
  if (sameName(name, EVERYONE)) return <strong>{text}</strong>;
  return use(Table).seats.some((seat) => sameName(seat, name)) ? <strong style={{ color }}>{text}</strong> : text;
}

function CodeBlock({ code, language, title }: { code: string; language?: string; title?: string }) {
  const lines = useHighlight(code, use(Growing) ? undefined : language);
  const [copied, setCopied] = useState(false);
  return (
    <div className={styles.code}>
      <div className={styles.tools}>
        <span className="truncate">{title}</span>
        <IconButton
          small
          icon={copied ? Check : Copy}
          label={copied ? 'Copied' : 'Copy code'}
          onClick={() => attempt(navigator.clipboard.writeText(code).then(() => setCopied(true)))}
          onBlur={() => setCopied(false)}
        />
      </div>
      <pre>
        {lines?.map((tokens, line) => (
          <Fragment key={line}>
            {tokens.map(({ offset, style, text }) => (
              <span key={offset} style={style}>
                {text}
              </span>
            ))}
            {'\n'}
          </Fragment>
        )) ?? code}
      </pre>
    </div>
  );
}
