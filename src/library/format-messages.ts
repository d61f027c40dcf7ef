import type { Composer } from '../core/chunk/chunk.ts';
import { composerOf } from '../core/chunk/reply-composer.ts';
import { InputError } from '../core/input-error.ts';
import { LIMITS } from '../core/limits.ts';
import type { Platform } from '../core/platform.ts';
import type { SettingsInput, PlatformSettings } from '../core/settings/schema.ts';
import { countOf } from '../core/units.ts';
import { wordsFrom, type Words } from '../core/words.ts';
import { checkPlatform, PLATFORM_ROWS } from '../platforms/index.ts';
import { refuseSettingsAmong } from './settings/misplaced.ts';
import { resolveSettings } from './settings/resolve.ts';

export interface FormatterOptions {
  platform: Platform;
  /** In the YAML's shape, such as `{telegram: {chunk_size: 1000}}`. */
  settings?: SettingsInput;
  /** The notes, in the bot's own language. */
  words?: Partial<Words>;
}

export interface FormatOptions extends FormatterOptions {
  /** More text will come: unfinished markers are closed or held back, and there is no footer. */
  partial?: boolean;
}

export interface Formatter {
  /** The payloads for the whole text so far. A snapshot may rewrite earlier text. */
  update(snapshot: string): string[];
}

/** Make one for each reply: it keeps the work that the next snapshot can reuse. */
export function createComposer(platform: Platform, settings: PlatformSettings): Composer {
  return composerOf(PLATFORM_ROWS[platform], settings);
}

function composerFor(options: FormatterOptions | undefined): Composer {
  const platform = checkPlatform(options?.platform);
  refuseSettingsAmong(options);
  const settings = resolveSettings(options?.settings)[platform];
  return composerOf(PLATFORM_ROWS[platform], settings, wordsFrom(options?.words));
}

function payloads(composer: Composer, content: string, partial: boolean): string[] {
  if (typeof content !== 'string') {
    throw new InputError(`The text to format must be a string, not ${typeof content}.`);
  }
  if (content.length > LIMITS.replyLength) {
    const limit = countOf(LIMITS.replyLength, 'character');
    throw new InputError(
      `The reply has ${countOf(content.length, 'character')}, and the limit is 1 MB (${limit}).`,
    );
  }
  return composer.compose({ content, partial }).chunks.map(({ payload }) => payload);
}

/** Claude's Markdown as messages: Telegram HTML, the JSON of Telegram's rich messages, or Discord Markdown. */
export function formatMessages(markdown: string, options: FormatOptions): string[] {
  return payloads(composerFor(options), markdown, options.partial ?? false);
}

/** Gives what `formatMessages` does with `partial`, and reuses its work on earlier snapshots. */
export function createFormatter(options: FormatterOptions): Formatter {
  const composer = composerFor(options);
  return { update: (snapshot) => payloads(composer, snapshot, true) };
}
