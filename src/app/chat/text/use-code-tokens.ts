import { useEffect, useMemo, type RefObject } from 'react';
import { create } from 'zustand';
import type { CodeToken, highlight } from './highlight.ts';

const useHighlighter = create<{ highlight?: typeof highlight }>(() => ({}));

function loadHighlighter(): void {
  import('./highlight.ts').then(
    ({ highlight }) => useHighlighter.setState({ highlight }),
    (error: unknown) => console.warn('Code is shown without colours.', error),
  );
}

/** One plain token until the highlighter has loaded, which starts when a block first comes into sight. */
export function useCodeTokens(
  code: string,
  language: string | undefined,
  block: RefObject<HTMLElement | null>,
): CodeToken[] {
  const { highlight } = useHighlighter();
  useEffect(() => {
    if (!language || highlight || !block.current) return undefined;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) loadHighlighter();
    });
    observer.observe(block.current);
    return () => observer.disconnect();
  }, [language, highlight, block]);
  return useMemo(
    () => (language && highlight ? highlight(code, language) : [{ start: 0, end: code.length }]),
    [code, language, highlight],
  );
}
