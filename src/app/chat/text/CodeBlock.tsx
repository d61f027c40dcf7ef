import { useRef, type ReactNode } from 'react';
import { CopyButton } from '../../ui/CopyButton.tsx';
import styles from './CodeBlock.module.css';
import { MarkedText, type MarkedTextProps } from './MarkedText.tsx';
import { useCodeTokens } from './use-code-tokens.ts';

interface CodeBlockProps extends MarkedTextProps {
  language: string | undefined;
}

export function CodeBlock({ text, range, marks, language }: CodeBlockProps): ReactNode {
  const code = text.slice(range.start, range.end);
  const block = useRef<HTMLDivElement>(null);
  const tokens = useCodeTokens(code, language, block);
  return (
    <div ref={block} className={styles.block} dir="ltr">
      {language && <div className={styles.language}>{language}</div>}
      <pre className={styles.code}>
        {tokens.map(({ start, end, colour }) => (
          <span key={start} className={colour && styles[colour]}>
            <MarkedText
              text={text}
              range={{ start: range.start + start, end: range.start + end }}
              marks={marks}
            />
          </span>
        ))}
      </pre>
      <div className={styles.copy}>
        <CopyButton iconOnly label="Copy code" text={code} />
      </div>
    </div>
  );
}
