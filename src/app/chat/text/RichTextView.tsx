import { Fragment, memo, useState, type ReactNode } from 'react';
import type { Entity, EntityType, RichText } from '../../../sim/rich-text.ts';
import { BlocksView } from './BlocksView.tsx';
import { CodeBlock } from './CodeBlock.tsx';
import { blockTree, entityTree, type TextNode } from './entity-tree.ts';
import { ExpandableQuote } from './ExpandableQuote.tsx';
import { Formula } from './Formula.tsx';
import { linkTarget } from './link-target.ts';
import { isFlagged, markedText, type TextMark, type Passage } from './marked-text.tsx';
import styles from './RichText.module.css';

function Spoiler({ children }: { children: ReactNode }): ReactNode {
  const [isRevealed, setRevealed] = useState(false);
  if (isRevealed) return <span className={styles.revealed}>{children}</span>;
  // A real button cannot wrap from line to line with its text.
  return (
    <span
      role="button"
      tabIndex={0}
      aria-label="Reveal spoiler"
      className={styles.spoiler}
      onClick={() => setRevealed(true)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        setRevealed(true);
      }}
    >
      <span>{children}</span>
    </span>
  );
}

interface Drawing extends Passage {
  entity: Entity;
  children: ReactNode;
}

function link({ entity, text, range, children }: Drawing): ReactNode {
  const href = linkTarget(entity, text.slice(range.start, range.end));
  const Tag = href === undefined ? 'span' : 'a';
  const leads = href && { href, target: '_blank', rel: 'noopener noreferrer' };
  return (
    <Tag className={styles.link} title={entity.url} {...leads}>
      {children}
    </Tag>
  );
}

function mention({ children }: Drawing): ReactNode {
  return <span className={styles.mention}>{children}</span>;
}

function listItem({ entity: { level = 1, ordinal }, children }: Drawing): ReactNode {
  const bullet = level === 1 ? '•' : '◦';
  return (
    <div
      className={styles.listItem}
      style={{ marginInlineStart: `${level - 1}em` }}
      data-marker={ordinal === undefined ? bullet : `${ordinal}.`}
    >
      <div>{children}</div>
    </div>
  );
}

const DRAW: Record<EntityType, (drawing: Drawing) => ReactNode> = {
  bold: ({ children }) => <strong>{children}</strong>,
  italic: ({ children }) => <em>{children}</em>,
  underline: ({ children }) => <u>{children}</u>,
  strikethrough: ({ children }) => <s>{children}</s>,
  spoiler: ({ children }) => <Spoiler>{children}</Spoiler>,
  code: ({ children }) => <code className={styles.code}>{children}</code>,
  pre: ({ entity, text, range, marks }) => (
    <CodeBlock text={text} range={range} marks={marks} language={entity.language} />
  ),
  text_link: link,
  url: link,
  email: link,
  text_mention: mention,
  mention,
  date_time: mention,
  marked: ({ children }) => <span className={styles.marked}>{children}</span>,
  subscript: ({ children }) => <sub>{children}</sub>,
  superscript: ({ children }) => <sup>{children}</sup>,
  math: ({ text, range, marks }) => {
    const formula = <Formula latex={text.slice(range.start, range.end)} />;
    return isFlagged(marks, range) ? <mark className={styles.flagged}>{formula}</mark> : formula;
  },
  reference: ({ children }) => children,
  anchor_link: mention,
  // The emoji in the text is what a client shows until it has the custom one.
  custom_emoji: ({ children }) => children,
  blockquote: ({ children }) => (
    <blockquote className={styles.quote} dir="auto">
      {children}
    </blockquote>
  ),
  expandable_blockquote: ({ children }) => <ExpandableQuote>{children}</ExpandableQuote>,
  heading: ({ entity, children }) => (
    <div className={styles.heading} data-level={entity.level}>
      {children}
    </div>
  ),
  subtext: ({ children }) => <div className={styles.subtext}>{children}</div>,
  list_item: listItem,
  embed: ({ entity: { color }, children }) => (
    <div
      className={styles.embed}
      style={{
        borderInlineStartColor: color ? `#${color.toString(16).padStart(6, '0')}` : undefined,
      }}
    >
      {children}
    </div>
  ),
};

function drawNodes(nodes: TextNode[], text: string, marks: readonly TextMark[]): ReactNode {
  const drawn = nodes.map((range, index) => {
    const { entity } = range;
    if (!entity) return markedText({ text, range, marks });
    const children = drawNodes(range.children, text, marks);
    return (
      <Fragment key={index}>{DRAW[entity.type]({ entity, text, range, marks, children })}</Fragment>
    );
  });
  // A lone string becomes its element's text, with no node for React to keep.
  return drawn.length === 1 ? drawn[0] : drawn;
}

interface RichTextViewProps {
  content: RichText;
  marks?: readonly TextMark[];
}

/** Text and entities as elements. The look comes from the client's theme around it. */
export const RichTextView = memo(function RichTextView({
  content,
  marks = [],
}: RichTextViewProps): ReactNode {
  if (!content.blocks) return drawNodes(entityTree(content), content.text, marks);
  return (
    <BlocksView
      content={content}
      drawText={(range) => drawNodes(blockTree(content, range), content.text, marks)}
      isFlagged={(range) => isFlagged(marks, range)}
    />
  );
});
