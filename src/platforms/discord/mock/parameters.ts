import * as v from 'valibot';
import { lengthOf } from '../../../sim/world/chat.ts';
import type { Answer } from '../../../sim/world/mock.ts';
import { Upload } from '../../../sim/world/wire.ts';
import { invalidField } from './answers.ts';

// Each refusal is written as Discord's code for it, a colon, and its words.

const NOT_TEXT = 'BASE_TYPE_INVALID: Could not interpret the value as a string.';
const NOT_A_LIST = 'BASE_TYPE_INVALID: Only iterables may be used in a ListType';
const NOT_AN_INTEGER = 'BASE_TYPE_INVALID: Value is not int.';
const NOT_A_CHOICE = 'BASE_TYPE_INVALID: Value is not a valid enum value.';
const REQUIRED = 'BASE_TYPE_REQUIRED: This field is required';

/** From Discord's documentation. White space at either end of a text does not count. */
export const EMBED_LIMITS = {
  embeds: 10,
  fields: 25,
  title: 256,
  description: 4096,
  name: 256,
  value: 1024,
  footer: 2048,
  author: 256,
  total: 6000,
};

export function tooLong(most: number): string {
  return `Must be ${most} or fewer in length.`;
}

function text(most: number): v.GenericSchema<unknown, string> {
  return v.pipe(
    v.string(NOT_TEXT),
    v.check((value) => lengthOf(value.trim()) <= most, `BASE_TYPE_MAX_LENGTH: ${tooLong(most)}`),
  );
}

function list<Item>(
  item: v.GenericSchema<unknown, Item>,
  most: number,
): v.GenericSchema<unknown, Item[]> {
  return v.pipe(
    v.array(item, NOT_A_LIST),
    v.maxLength(most, `BASE_TYPE_MAX_LENGTH: ${tooLong(most)}`),
  );
}

function badMapping({ expected }: v.BaseIssue<unknown>): string {
  if (expected !== 'Object') return REQUIRED;
  return 'BASE_TYPE_INVALID: Only dictionaries may be used in a DictType';
}

const integer = v.pipe(v.number(NOT_AN_INTEGER), v.integer(NOT_AN_INTEGER));
const flag = v.nullish(v.boolean('BASE_TYPE_INVALID: Must be either true or false.'));
const id = v.union([v.string(), v.number()], 'NUMBER_TYPE_COERCE: Value is not snowflake.');
const BAD_COLOR = 'NUMBER_TYPE_MAX: Must be from 0 to 16777215.';
const color = v.nullish(v.pipe(integer, v.minValue(0, BAD_COLOR), v.maxValue(0xffffff, BAD_COLOR)));

const embed = v.looseObject(
  {
    title: v.nullish(text(EMBED_LIMITS.title)),
    description: v.nullish(text(EMBED_LIMITS.description)),
    url: v.nullish(v.string(NOT_TEXT)),
    color,
    author: v.nullish(v.looseObject({ name: v.nullish(text(EMBED_LIMITS.author)) }, badMapping)),
    footer: v.nullish(v.looseObject({ text: v.nullish(text(EMBED_LIMITS.footer)) }, badMapping)),
    fields: v.nullish(
      list(
        v.looseObject(
          { name: text(EMBED_LIMITS.name), value: text(EMBED_LIMITS.value) },
          badMapping,
        ),
        EMBED_LIMITS.fields,
      ),
    ),
  },
  badMapping,
);

export type Embed = v.InferOutput<typeof embed>;

/** The fields that the mock reads, of any kind of component. */
export interface Component {
  type: number;
  style?: number | null;
  label?: string | null;
  emoji?: { name?: string | null } | null;
  custom_id?: string | null;
  url?: string | null;
  disabled?: boolean | null;
  content?: string | null;
  accent_color?: number | null;
  components?: Component[] | null;
  accessory?: Component | null;
}

export const MOST_COMPONENTS = 40;
export const COMPONENT_TEXT_CAP = 4000;

const component: v.GenericSchema<unknown, Component> = v.looseObject(
  {
    type: integer,
    style: v.nullish(integer),
    label: v.nullish(text(80)),
    emoji: v.nullish(v.looseObject({ name: v.nullish(v.string(NOT_TEXT)) }, badMapping)),
    custom_id: v.nullish(text(100)),
    url: v.nullish(text(512)),
    disabled: flag,
    content: v.nullish(text(COMPONENT_TEXT_CAP)),
    accent_color: color,
    components: v.nullish(v.lazy(() => list(component, MOST_COMPONENTS))),
    accessory: v.nullish(v.lazy(() => component)),
  },
  badMapping,
);

const allowedMentions = v.pipe(
  v.object(
    {
      parse: v.nullish(list(v.picklist(['users', 'roles', 'everyone'], NOT_A_CHOICE), 3)),
      users: v.nullish(list(id, 100)),
      roles: v.nullish(list(id, 100)),
    },
    badMapping,
  ),
  v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    const { parse, ...lists } = dataset.value;
    for (const kind of ['users', 'roles'] as const) {
      if (!parse?.includes(kind) || !lists[kind]?.length) continue;
      const words = `parse:["${kind}"] and ${kind}: [ids...] are mutually exclusive.`;
      addIssue({ message: `MESSAGE_ALLOWED_MENTIONS_PARSE_EXCLUSIVE: ${words}` });
    }
  }),
);

const parameters = v.object({
  content: v.nullish(v.string(NOT_TEXT)),
  nonce: v.nullish(v.union([v.number(), text(25)], NOT_TEXT)),
  enforce_nonce: flag,
  flags: v.nullish(integer),
  components: v.nullish(list(component, MOST_COMPONENTS)),
  embeds: v.nullish(list(embed, EMBED_LIMITS.embeds)),
  attachments: v.nullish(list(v.looseObject({ id }, badMapping), 10)),
  allowed_mentions: v.nullish(allowedMentions),
  message_reference: v.nullish(v.object({ message_id: id, fail_if_not_exists: flag }, badMapping)),
});

export type DiscordParameters = v.InferOutput<typeof parameters> & { files: Upload[] };

/** `refusal` is written as above. */
export function refuseField(field: string, refusal: string): Answer {
  const colon = refusal.indexOf(': ');
  return invalidField(field, refusal.slice(0, colon), refusal.slice(colon + 2));
}

/** Refuses a text or a list that is empty, or longer than `most`. */
export function checkLength(field: string, length: number, most: number): Answer | undefined {
  if (length >= 1 && length <= most) return undefined;
  return refuseField(field, `BASE_TYPE_BAD_LENGTH: Must be between 1 and ${most} in length.`);
}

/** The parameters, or the refusal of the first bad one. */
export function readParameters(body: Record<string, unknown>): DiscordParameters | Answer {
  const result = v.safeParse(parameters, body, { abortEarly: true });
  if (result.success) {
    return {
      ...result.output,
      files: Object.values(body).filter((file) => file instanceof Upload),
    };
  }
  const [issue] = result.issues;
  const field = v.getDotPath(issue) ?? '';
  const isOfText = /^embeds\.|\.content$/.test(field) && issue.message.endsWith('in length.');
  return { ...refuseField(field, issue.message), ...(isOfText && { invalidPayload: true }) };
}
