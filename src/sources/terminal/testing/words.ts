import { diffArrays } from 'diff';

/** Runs of letters and digits, link targets among them. A code block's language is never drawn. */
function wordsOf(text: string): string[] {
  return text.replace(/^ *```\w+$/gm, '').match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

/** The share of the script's words that came back in order, and of the words that came back, the script's. */
export function wordFigures(expected: string, actual: string) {
  const [wanted, got] = [wordsOf(expected), wordsOf(actual)];
  const common = diffArrays(wanted, got)
    .filter((change) => !change.added && !change.removed)
    .flatMap((change) => change.value).length;
  return { recall: common / wanted.length, precision: common / got.length };
}
