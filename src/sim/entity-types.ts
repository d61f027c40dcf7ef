/** Telegram's names, in the Bot API's spelling, then what only Discord has. */
export const ENTITY_TYPES = [
  'bold',
  'italic',
  'underline',
  'strikethrough',
  'spoiler',
  'code',
  'pre',
  'text_link',
  'text_mention',
  'blockquote',
  'expandable_blockquote',
  'custom_emoji',
  'date_time',
  // Found by the platform in plain text.
  'url',
  'email',
  'mention',
  // Discord only. Each covers one line, whose own marker is not in the text.
  'heading',
  'subtext',
  'list_item',
] as const;
