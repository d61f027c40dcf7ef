import type { Reading } from '../markup/reading.ts';
import { readHtml } from '../markup/telegram/html.ts';
import { readLegacyMarkdown } from '../markup/telegram/markdown-legacy.ts';
import { readMarkdownV2 } from '../markup/telegram/markdown-v2.ts';
import type { MarkupFault } from '../markup/telegram/refusal.ts';
import { diagnoseHtml } from './html-faults.ts';
import { backslashesLost, doubledAsterisks, markersEaten } from './markdown-damage.ts';
import { diagnoseMarkdown } from './markdown-faults.ts';
import type { Diagnosis } from './mend.ts';
import type { Note } from './payload.ts';
import { markdownShownAsTyped, referencesShownAsTyped } from './shown-as-typed.ts';

/** One of Telegram's parse modes, as the debugger needs it. */
export interface Dialect {
  parseMode: string;
  read: (source: string) => Reading;
  diagnose: (source: string, fault: MarkupFault) => Diagnosis;
  /** Makes all of a text plain. */
  escape: (text: string) => string;
  code: (markup: string) => string;
  /** The silent damage that only this dialect does. */
  checks: ((reading: Reading) => Note[])[];
}

const HTML: Dialect = {
  parseMode: 'HTML',
  read: readHtml,
  diagnose: diagnoseHtml,
  escape: (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
  code: (markup) => `<code>${markup}</code>`,
  checks: [referencesShownAsTyped, markdownShownAsTyped],
};

const MARKDOWN_V2: Dialect = {
  parseMode: 'MarkdownV2',
  read: readMarkdownV2,
  diagnose: diagnoseMarkdown,
  escape: (text) => text.replace(/[\\_*[\]()~`>#+\-=|{}.!]/g, '\\$&'),
  code: (markup) => `\`${markup}\``,
  checks: [doubledAsterisks, markersEaten, backslashesLost],
};

const LEGACY_MARKDOWN: Dialect = {
  parseMode: 'Markdown',
  read: readLegacyMarkdown,
  diagnose: diagnoseMarkdown,
  escape: (text) => text.replace(/[_*`[]/g, '\\$&'),
  code: (markup) => `\`${markup.replaceAll('\\', '')}\``,
  checks: [doubledAsterisks, markersEaten],
};

/** The dialect that a parse mode names or, if it is misspelt, was most likely meant to name. */
export function dialectOf(parseMode: string): Dialect {
  if (parseMode.includes('2')) return MARKDOWN_V2;
  return /^m/i.test(parseMode) ? LEGACY_MARKDOWN : HTML;
}
