import type { Range } from '../../../core/range.ts';
import { Reading, type Format } from '../../../sim/markup/reading.ts';
import { linkFormat } from '../mock/markup/links.ts';
import type { Note } from '../../debugger/payload.ts';

// Telegram's parsers take every marker for markup: `2 * 3 and 4 * 5` has a bold "3 and 4". The
// debugger reads a payload a second time, as its author would, and in doubt takes a marker for
// text. That reading gives the repair, and the text that the repair must show.

/** Endings that are top-level domains, but far more often those of files. */
export const FILE_NAME =
  /^(?!www\.)[\w.-]+\.(?:py|md|sh|rs|pl|pm|ml|mk|cc|so|tf|ps|zip|mov|java|map|properties)(?::\d+)?$/i;

/** What the author of a payload meant its reader to see. */
export class Meaning extends Reading {
  /** The payload, written again so that Telegram reads it the same way. */
  markup = '';
  /** Markers that are meant as text, with what to say of each if Telegram takes it for markup. */
  readonly literals: (Note & { range: Range })[] = [];
  /** Other damage that Telegram does, and whatever the new markup could not keep. */
  readonly notes: Note[] = [];

  /** Adds markup, and the text that it shows. Telegram would shrink a tab to one space. */
  write(markup: string, text: string, { start, end }: Range): void {
    const withSpaces = (part: string): string => part.replaceAll('\t', '    ');
    this.markup += withSpaces(markup);
    if (text === this.source.slice(start, end) && !text.includes('\t')) this.copy(start, end);
    else this.put(withSpaces(text), start, end);
  }
}

/** The link that Telegram makes of a target, unless it would drop it or lead somewhere else. */
export function linkTo(target: string): Format | undefined {
  const link = linkFormat(target);
  if (!('type' in link)) return undefined;
  const host = /^http:\/\/([^/]*)/.exec(link.url ?? '')?.[1];
  if (host === undefined || /^http:\/\//i.test(target)) return link;
  return /^\.|@/.test(host) || FILE_NAME.test(host) ? undefined : link;
}
