import type { ReplyMeta } from '../stream/delta.ts';

const FIELD = /\{([\w.-]+)\}/g;
/** What stands between the parts of a footer, as in `branch #{branch} · {steps} steps`. */
const SEPARATOR = /(\s*[·•|\n]\s*|\s+[-–—/]\s+|[,;]\s+)/;
/** A word that holds a field, with the label before it if that ends in a colon. */
const LABELLED_WORD = /(?:[^\s{}]+:\s+)?\S*\{[\w.-]+\}\S*\s*/g;

/** A field at the end of a whole word, as in `steps{mark}`, has no label. */
const SUFFIXED = /\p{L}{3}\{/u;

/** The footer's text. A missing field takes its label with it, and a part with no field left goes whole. */
export function fillFooter(template: string, fields: ReplyMeta): string {
  const valueOf = (name: string): string =>
    Object.hasOwn(fields, name) ? String(fields[name] ?? '') : '';
  function isVoid(text: string): boolean {
    const values = [...text.matchAll(FIELD)].map(([, name = '']) => valueOf(name));
    return values.length > 0 && values.every((value) => value === '');
  }

  let footer = '';
  let separator = '';
  for (const [index, piece] of template.split(SEPARATOR).entries()) {
    if (index % 2 === 1) {
      // Of the separators around a part that has gone, a line break wins.
      if (!separator.includes('\n')) separator = piece;
    } else if (!isVoid(piece)) {
      const kept = piece
        .replace(LABELLED_WORD, (word) => (isVoid(word) && !SUFFIXED.test(word) ? '' : word))
        .trimEnd();
      const isFirstKept = footer === '' && !template.startsWith(separator);
      footer +=
        (isFirstKept ? '' : separator) + kept.replace(FIELD, (_, name: string) => valueOf(name));
      separator = '';
    }
  }
  return footer;
}
