import { Check, Paperclip } from 'lucide-react';
import { Fragment, useState, type ReactNode } from 'react';
import type { Range } from '../../../core/range.ts';
import { blocksIn, type LayoutBlock, type RichText } from '../../../sim/rich-text.ts';
import styles from './Blocks.module.css';
import { ExpandableQuote } from './ExpandableQuote.tsx';
import { Formula } from './Formula.tsx';
import text from './RichText.module.css';

/** Clients have been seen to fold a message between blocks, at about so many characters. */
const FOLD = 8000;
const WIDEST_CELL = 22;

interface BlocksViewProps {
  content: RichText;
  /** Draws a part of the text with its entities. */
  drawText: (range: Range) => ReactNode;
  /** Whether the verdict found fault with some of a range, which is then not hidden. */
  isFlagged: (range: Range) => boolean;
}

function draw(block: LayoutBlock, props: BlocksViewProps): ReactNode {
  const { type, blocks, label } = block;
  const children = blocks ? drawAll(blocks, props) : props.drawText(block);
  switch (type) {
    case 'pre':
      return children;
    case 'formula':
      return (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls sideways.
        <div className={styles.sideways} data-flagged={props.isFlagged(block)} tabIndex={0}>
          <Formula latex={props.content.text.slice(block.start, block.end)} isBlock />
        </div>
      );
    case 'divider':
      return <hr />;
    case 'list':
      return <ul>{children}</ul>;
    case 'item':
      return (
        <li>
          <span
            className={styles.marker}
            data-label={label === '•' && block.isChecked !== undefined ? undefined : label}
          >
            {block.isChecked !== undefined && (
              <span
                role="img"
                aria-label={block.isChecked ? 'Done' : 'Not done'}
                className={styles.checkbox}
                data-checked={block.isChecked}
              >
                {block.isChecked && <Check size={12} strokeWidth={3} aria-hidden />}
              </span>
            )}
          </span>
          <div>{children}</div>
        </li>
      );
    case 'blockquote':
      return <blockquote className={text.quote}>{children}</blockquote>;
    case 'expandable_blockquote':
      return <ExpandableQuote>{children}</ExpandableQuote>;
    case 'details':
      return <details open={block.isOpen || props.isFlagged(block)}>{children}</details>;
    case 'summary':
      return <summary>{children}</summary>;
    case 'table':
      return (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls sideways.
        <div className={styles.sideways} tabIndex={0} data-bordered={block.isBordered}>
          <table data-striped={block.isStriped} data-compact={block.isCompact}>
            <tbody>{children}</tbody>
          </table>
        </div>
      );
    case 'row':
      return <tr>{children}</tr>;
    case 'cell': {
      const Cell = block.isHeader ? 'th' : 'td';
      // In a table that scrolls, a sentence would otherwise get one word to a line.
      const minWidth = `${Math.min(Math.floor((block.end - block.start) / 2.5), WIDEST_CELL)}ch`;
      const style = { textAlign: block.align, verticalAlign: block.valign, minWidth };
      return (
        <Cell colSpan={block.colspan} rowSpan={block.rowspan} style={style}>
          {children}
        </Cell>
      );
    }
    // Nothing is fetched, so a message cannot make the page call anywhere.
    case 'media':
      return (
        <div className={styles.media} title={block.url} data-label={label}>
          <Paperclip size={18} aria-hidden />
        </div>
      );
    default:
      return (
        <div className={styles.text} data-block={type} data-level={block.level}>
          {children}
        </div>
      );
  }
}

function drawAll(blocks: readonly LayoutBlock[], props: BlocksViewProps): ReactNode {
  return blocks.map((block, index) => <Fragment key={index}>{draw(block, props)}</Fragment>);
}

/** How many blocks show above the fold. */
function countUnfolded(blocks: readonly LayoutBlock[]): number {
  let length = 0;
  const past = blocks.findIndex((block) => {
    for (const { start, end, blocks: inner } of blocksIn([block]))
      if (!inner) length += end - start;
    return length > FOLD;
  });
  return past < 0 ? blocks.length : Math.max(past, 1);
}

/** A rich message, after Telegram Web A. */
export function BlocksView(props: BlocksViewProps): ReactNode {
  const { blocks = [], isRtl, text: whole } = props.content;
  const [isUnfolded, setUnfolded] = useState(false);
  const count = countUnfolded(blocks);
  const hidden = blocks[count];
  const isFolded =
    hidden && !isUnfolded && !props.isFlagged({ start: hidden.start, end: whole.length });
  return (
    <div className={styles.blocks} dir={isRtl ? 'rtl' : 'ltr'}>
      {drawAll(isFolded ? blocks.slice(0, count) : blocks, props)}
      {isFolded && (
        <button type="button" className={styles.more} onClick={() => setUnfolded(true)}>
          Show more
        </button>
      )}
    </div>
  );
}
