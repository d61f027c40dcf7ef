import type { Reading } from '../../../sim/markup/reading.ts';
import { quoted } from '../../../sim/quoted.ts';
import { readHtml, referenceAt } from '../mock/markup/html.ts';
import { readLegacyMarkdown } from '../mock/markup/markdown-legacy.ts';
import { readMarkdownV2 } from '../mock/markup/markdown-v2.ts';
import type { MarkupFault } from '../mock/markup/refusal.ts';
import type { Meaning } from './meaning.ts';
import { HTML_TAG, MARKDOWN, shownAsTyped } from '../../debugger/markers.ts';
import { notesAt, type Note } from '../../debugger/payload.ts';
import { diagnoseHtml, diagnoseMarkdown, type Diagnosis } from './faults.ts';
import { escapeHtml, meaningOfHtml } from './html-meaning.ts';
import {
  escapeLegacyMarkdown,
  escapeMarkdownV2,
  meaningOfLegacyMarkdown,
  meaningOfMarkdownV2,
} from './markdown-meaning.ts';

/** One of Telegram's parse modes, as the debugger needs it. */
export interface ParseMode {
  parseMode: string;
  read: (source: string) => Reading;
  /** Reads it as its author would. */
  meaningOf: (source: string) => Meaning;
  diagnose: (source: string, fault: MarkupFault) => Diagnosis;
  /** Makes all of a text plain. */
  escape: (text: string) => string;
  code: (markup: string) => string;
  /** Find the markup of other dialects that this one shows as typed. */
  checks: ((reading: Reading) => Note[])[];
}

const HTML: ParseMode = {
  parseMode: 'HTML',
  read: readHtml,
  meaningOf: meaningOfHtml,
  diagnose: diagnoseHtml,
  escape: escapeHtml,
  code: (markup) => `<code>${markup}</code>`,
  checks: [referencesShownAsTyped, markdownShownAsTyped],
};

const MARKDOWN_V2: ParseMode = {
  parseMode: 'MarkdownV2',
  read: readMarkdownV2,
  meaningOf: meaningOfMarkdownV2,
  diagnose: diagnoseMarkdown,
  escape: escapeMarkdownV2,
  code: (markup) => `\`${markup}\``,
  checks: [],
};

const LEGACY_MARKDOWN: ParseMode = {
  parseMode: 'Markdown',
  read: readLegacyMarkdown,
  meaningOf: meaningOfLegacyMarkdown,
  diagnose: diagnoseMarkdown,
  escape: escapeLegacyMarkdown,
  code: (markup) => `\`${markup.replaceAll('\\', '')}\``,
  checks: [v2ShownAsTyped, tagsShownAsTyped],
};

/** The dialect that a parse mode names or, if it is misspelt, was most likely meant to name. */
export function dialectOf(parseMode: string): ParseMode {
  if (parseMode.includes('2')) return MARKDOWN_V2;
  return /^m/i.test(parseMode) ? LEGACY_MARKDOWN : HTML;
}

/** Bold in Telegram's two Markdown dialects. */
const SINGLE_BOLD = /(?<![^\s(])\*\p{L}[^*\n]{0,200}(?<=[\p{L}\d:!])\*(?![^\s.,:!)])/gu;

function markdownShownAsTyped(reading: Reading): Note[] {
  const why = 'This is Markdown, which HTML mode shows as typed.';
  // In a text that has tags, a pair of asterisks is more likely meant as it stands.
  const patterns = reading.spans.length > 0 ? [MARKDOWN] : [MARKDOWN, SINGLE_BOLD];
  return patterns.flatMap((pattern) => shownAsTyped(reading, pattern, why));
}

function tagsShownAsTyped(reading: Reading): Note[] {
  return shownAsTyped(reading, HTML_TAG, 'This is HTML, which Markdown mode shows as typed.');
}

function v2ShownAsTyped(reading: Reading): Note[] {
  const why = 'This is an escape of MarkdownV2. Legacy Markdown shows its backslash.';
  return shownAsTyped(reading, /\\[.!()#+=-]/g, why);
}

function referencesShownAsTyped({ source, text }: Reading): Note[] {
  return notesAt(/&[a-zA-Z]{2,8};/g, source, (_, [whole]) => {
    if (referenceAt(whole, 0) || !text.includes(whole)) return undefined;
    return {
      kind: 'shown_as_typed',
      why: `${quoted(whole)} shows as typed. Telegram knows only &lt; &gt; &amp; &quot; and numbers.`,
    };
  });
}
