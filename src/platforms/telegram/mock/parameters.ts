import * as v from 'valibot';
import { isObject, parseIfJson } from '../../../core/json.ts';
import { utf8Length } from '../../../core/text.ts';
import { channelIdOf } from './answers.ts';
import { linkFormat } from './markup/links.ts';

// Form and query parameters arrive as strings, so each schema also takes its value written out.

const decoded = v.pipe(v.unknown(), v.transform(parseIfJson));

function integer(refusal: string): v.GenericSchema<unknown, number> {
  return v.pipe(decoded, v.number(refusal), v.safeInteger(refusal));
}

/** A parameter that holds a JSON object. `name` is the server's own for it. */
function jsonObject(
  name: string,
  notJson = `can't parse ${name} JSON object`,
): v.GenericSchema<unknown, Record<string, unknown>> {
  return v.pipe(
    decoded,
    v.check((value) => typeof value !== 'string', notJson),
    v.custom<Record<string, unknown>>(isObject, `object expected as ${name}`),
  );
}

function flag(name: string): v.GenericSchema<unknown, boolean | undefined> {
  return v.optional(v.boolean(`field "${name}" must be of type Boolean`));
}

/** How the server reads a parameter that is not inside a JSON object. */
export function isTrue(value: unknown): boolean {
  return /^\s*(true|yes|1)\s*$/i.test(readText(value));
}

const BAD_KEYBOARD =
  'field "inline_keyboard" of the InlineKeyboardMarkup must be an Array of Arrays';
const BAD_BUTTON = "can't parse inline keyboard button: ";
const LONGEST_CALLBACK_BYTES = 64;
/** Besides a `url` and `callback_data`, which count only if they are not empty. */
const OTHER_ACTIONS =
  /^(callback_game|pay|switch_inline_query(_chosen_chat|_current_chat)?|login_url|web_app|copy_text)$/;

/** The server reads a number as its digits. */
function buttonField(name: string): v.GenericSchema<unknown, string> {
  const refusal = `${BAD_BUTTON}Field "${name}" must be of type String`;
  return v.pipe(v.union([v.string(), v.number()], refusal), v.toString());
}

const button = v.pipe(
  v.looseObject(
    {
      text: buttonField('text'),
      url: v.optional(buttonField('url')),
      callback_data: v.optional(buttonField('callback_data')),
    },
    ({ expected }) =>
      BAD_BUTTON +
      (expected === 'Object'
        ? 'InlineKeyboardButton must be an Object'
        : `Can't find field "text"`),
  ),
  v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    const { url, callback_data: data, ...others } = dataset.value;
    const link = url ? linkFormat(url) : undefined;
    if (link && 'reason' in link) {
      addIssue({ message: `inline keyboard button URL '${url}' is invalid: ${link.reason}` });
    } else if (!url && data && utf8Length(data) > LONGEST_CALLBACK_BYTES) {
      addIssue({ message: 'BUTTON_DATA_INVALID' });
    } else if (!url && !data && !Object.keys(others).some((name) => OTHER_ACTIONS.test(name))) {
      addIssue({ message: `${BAD_BUTTON}Text buttons are unallowed in the inline keyboard` });
    }
  }),
);

const replyMarkup = v.pipe(
  jsonObject('reply markup', "can't parse reply keyboard markup JSON object"),
  v.looseObject({
    inline_keyboard: v.optional(v.array(v.array(button, BAD_KEYBOARD), BAD_KEYBOARD)),
  }),
);

const replyParameters = v.pipe(
  jsonObject('reply parameters'),
  v.check(
    (fields) => 'message_id' in fields || Object.keys(fields).length === 0,
    `can't find field "message_id"`,
  ),
  v.object({
    message_id: v.optional(integer('field "message_id" must be a valid Number')),
    chat_id: v.optional(v.unknown()),
    allow_sending_without_reply: flag('allow_sending_without_reply'),
  }),
);

const linkPreviewOptions = v.pipe(
  jsonObject('link preview options'),
  v.object({
    is_disabled: flag('is_disabled'),
    prefer_small_media: flag('prefer_small_media'),
    prefer_large_media: flag('prefer_large_media'),
    show_above_text: flag('show_above_text'),
  }),
);

const USERNAME = /^@[a-z]\w{3,31}$/i;
const chatId = v.pipe(
  v.unknown(),
  v.transform((id) => (typeof id === 'string' && USERNAME.test(id) ? channelIdOf(id) : id)),
  integer('chat not found'),
);

/** It has 64 bits, more than a number holds. */
const draftId = v.pipe(
  v.unknown(),
  v.transform(readText),
  v.regex(/^-?\d{1,20}$/, 'RANDOM_ID_INVALID'),
  v.toBigint(),
);

const entities = v.pipe(decoded, v.array(v.unknown(), "can't parse entities JSON object"));

const parameters = v.object({
  chat_id: v.optional(chatId),
  message_id: v.optional(integer('message identifier is not specified')),
  // The server takes an id that it cannot read, such as `undefined`, for none.
  message_thread_id: v.optional(v.fallback(integer(''), 0)),
  reply_to_message_id: v.optional(v.fallback(integer(''), 0)),
  allow_sending_without_reply: v.optional(v.pipe(v.unknown(), v.transform(isTrue))),
  reply_parameters: v.optional(replyParameters),
  link_preview_options: v.optional(linkPreviewOptions),
  draft_id: v.optional(draftId),
  can_stop: v.optional(v.pipe(v.unknown(), v.transform(isTrue))),
  action: v.optional(v.string('wrong parameter action in request')),
  parse_mode: v.optional(v.string('unsupported parse_mode')),
  entities: v.optional(entities),
  caption_entities: v.optional(entities),
  reply_markup: v.optional(replyMarkup),
});

export type TelegramParameters = v.InferOutput<typeof parameters>;
export type ReplyMarkup = v.InferOutput<typeof replyMarkup>;

/** The parameters, or the server's words for the first bad one. A blank one counts as left out. */
export function readParameters(body: Record<string, unknown>): TelegramParameters | string {
  const given = Object.entries(body).filter(([, value]) => (value ?? '') !== '');
  const result = v.safeParse(parameters, Object.fromEntries(given), { abortEarly: true });
  return result.success ? result.output : result.issues[0].message;
}

/** The server reads any JSON value as text. */
export function readText(value: unknown): string {
  return typeof value === 'string' ? value : value === null ? '' : (JSON.stringify(value) ?? '');
}
