// The `rich_message` of the Bot API, version 10.5, in Telegram's own spelling. The dialect writes it
// and the mock reads it, so this file holds only types: each of them states the limits for itself.

export type RichStyle =
  | 'bold'
  | 'italic'
  | 'underline'
  | 'strikethrough'
  | 'spoiler'
  | 'marked'
  | 'code'
  | 'subscript'
  | 'superscript';

/** The Bot API calls this `RichText`. */
export type RichInline = string | RichInline[] | RichSpan;

export type RichSpan =
  | { type: RichStyle; text: RichInline }
  | { type: 'url'; text: RichInline; url: string }
  | { type: 'email_address'; text: RichInline; email_address: string }
  | { type: 'phone_number'; text: RichInline; phone_number: string }
  | { type: 'text_mention'; text: RichInline; user: { id: number } }
  | { type: 'mention'; text: RichInline; username: string }
  | { type: 'date_time'; text: RichInline; unix_time: number; date_time_format: string }
  | { type: 'custom_emoji'; custom_emoji_id: string; alternative_text: string }
  | { type: 'mathematical_expression'; expression: string }
  | { type: 'hashtag' | 'cashtag' | 'bot_command' | 'bank_card_number'; text: RichInline }
  | { type: 'button'; button: { text: RichInline } }
  | { type: 'anchor'; name: string }
  | { type: 'anchor_link'; text: RichInline; anchor_name: string }
  | { type: 'reference'; text: RichInline; name: string }
  | { type: 'reference_link'; text: RichInline; reference_name: string };

export interface RichListItem {
  blocks: RichBlock[];
  has_checkbox?: true;
  is_checked?: true;
  value?: number;
  /** Makes the list an ordered one. */
  type?: '1' | 'a' | 'A' | 'i' | 'I';
  /** Only in what Telegram returns, such as `•` or `3.`. */
  label?: string;
}

export interface RichCell {
  text?: RichInline;
  is_header?: true;
  colspan?: number;
  rowspan?: number;
  align: 'left' | 'center' | 'right';
  valign: 'top' | 'middle' | 'bottom';
}

export interface RichCaption {
  text: RichInline;
  credit?: RichInline;
}

type RichMedia = 'photo' | 'video' | 'animation' | 'audio' | 'voice_note' | 'document';

export type RichBlock =
  /** `thinking` is for drafts only. */
  | { type: 'paragraph' | 'footer' | 'thinking'; text: RichInline }
  | { type: 'heading'; text: RichInline; size: number }
  | { type: 'pre'; text: RichInline; language?: string }
  | { type: 'divider' }
  | { type: 'anchor'; name: string }
  | { type: 'mathematical_expression'; expression: string }
  | { type: 'list'; items: RichListItem[] }
  | { type: 'blockquote' | 'expandable_blockquote'; blocks: RichBlock[]; credit?: RichInline }
  | { type: 'pullquote'; text: RichInline; credit?: RichInline }
  | { type: 'details'; summary: RichInline; blocks: RichBlock[]; is_open?: true }
  | {
      type: 'table';
      cells: RichCell[][];
      is_bordered?: true;
      is_striped?: true;
      is_compact?: true;
      caption?: RichInline;
    }
  /** The file is in a field named as the type, which nothing here reads further. */
  | { type: RichMedia | 'map'; caption?: RichCaption }
  | { type: 'collage' | 'slideshow'; blocks: RichBlock[]; caption?: RichCaption }
  | { type: 'buttons'; buttons: { text: RichInline }[] };

/** Of `blocks`, `markdown` and `html`, the first that is given counts. */
export interface RichMessage {
  blocks?: RichBlock[];
  markdown?: string;
  html?: string;
  is_rtl?: boolean;
  skip_entity_detection?: boolean;
}
