import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import type { CodeToken, highlight } from './highlight.ts';

const useHighlighter = create<{ highlight?: typeof highlight }>(() => ({}));

function loadHighlighter(): void {
  import('./highlight.ts').then(
    ({ highlight }) => useHighlighter.setState({ highlight }),
    (error: unknown) => console.warn('Code is shown without colours.', error),
  );
}

/** One plain token until the highlighter, which the first screen does not wait for, has loaded. */
export function useCodeTokens(code: string, language: string | undefined): CodeToken[] {
  const { highlight } = useHighlighter();
  useEffect(() => {
    if (language && !highlight) loadHighlighter();
  }, [language, highlight]);
  return useMemo(
    () => (language && highlight ? highlight(code, language) : [{ start: 0, end: code.length }]),
    [code, language, highlight],
  );
}
