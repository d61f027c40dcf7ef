import { ChevronDown } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import styles from './RichText.module.css';

export function ExpandableQuote({ children }: { children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [overflows, setOverflows] = useState(false);
  const body = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const text = body.current;
    const frame = text?.parentElement;
    if (!text || !frame || isOpen) return undefined;
    const observer = new ResizeObserver(() => setOverflows(text.offsetHeight > frame.offsetHeight));
    observer.observe(text);
    return () => observer.disconnect();
  }, [isOpen]);

  return (
    <blockquote className={styles.quote} dir="auto">
      <div className={isOpen ? undefined : styles.collapsed} data-overflows={overflows}>
        <div ref={body}>{children}</div>
      </div>
      {overflows && (
        <button
          type="button"
          className={styles.expander}
          aria-label={isOpen ? 'Collapse quote' : 'Expand quote'}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronDown size={18} aria-hidden />
        </button>
      )}
    </blockquote>
  );
}
