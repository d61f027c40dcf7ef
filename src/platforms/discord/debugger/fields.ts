import { objectOf, objectsOf, stringOf, type JsonObject } from '../../../core/json.ts';
import { countOf } from '../../../core/units.ts';
import { lengthOf } from '../../../sim/world/chat.ts';
import type { Fault } from '../../debugger/payload.ts';
import { isGiven } from '../../debugger/row.ts';
import { EMBED_LIMITS, readParameters, tooLong } from '../mock/parameters.ts';

// Checks the fields of a request besides its text.

type Path = (string | number)[];

const EMBED_TEXTS = /^(?:type|title|description|fields|footer|author)$/;

export const FORM_ERROR = 'Invalid Form Body';

export function formError(field: Path, words: string): string {
  return `${FORM_ERROR} (50035): ${field.join('.')}: ${words}`;
}

export function mentionFaults({ allowed_mentions }: JsonObject): Fault[] {
  const given = readParameters({ allowed_mentions });
  if (!('error' in given) || !given.error) return [];
  return [
    {
      kind: 'bad_mentions',
      error: given.error.replace(FORM_ERROR, '$& (50035)'),
      why: 'In allowed_mentions, parse may list users, roles and everyone. It cannot list users or roles if their ids are given too.',
      field: ['allowed_mentions'],
    },
  ];
}

export function uncheckedInEmbeds(body: JsonObject): string[] {
  const given = (object: JsonObject): string[] =>
    Object.keys(object).filter((name) => isGiven(object[name]));
  const inEmbeds = objectsOf(body.embeds).flatMap((embed) => [
    ...given(embed).filter((name) => !EMBED_TEXTS.test(name)),
    ...['footer', 'author'].flatMap((part) =>
      given(objectOf(embed[part]))
        .filter((name) => name.endsWith('url'))
        .map((name) => `${part}.${name}`),
    ),
  ]);
  return [
    ...(isGiven(body.embeds) ? ['the Markdown in embeds'] : []),
    ...(objectsOf(body.embeds).some((embed) => given(embed).length === 0)
      ? ['an empty embed']
      : []),
    ...new Set(inEmbeds.map((name) => `embeds[].${name}`)),
  ];
}

export function embedFaults(embeds: JsonObject[]): Fault[] {
  const faults: Fault[] = [];
  const refuse = (kind: string, path: Path, words: string, why: string): void => {
    const field = ['embeds', ...path];
    faults.push({ kind, error: formError(field, words), why, field });
  };
  const check = (path: Path, what: string, unit: string, count: number, most: number): void => {
    if (count <= most) return;
    const why = `${what} holds ${countOf(most, unit)}, and this one has ${countOf(count, unit)}.`;
    refuse('embed_too_long', path, tooLong(most), why);
  };
  let total = 0;
  const checkText = (path: Path, what: string, text: unknown, most: number): void => {
    const length = lengthOf(stringOf(text).trim());
    total += length;
    check(path, what, 'character', length, most);
  };

  check([], 'A message', 'embed', embeds.length, EMBED_LIMITS.embeds);
  for (const [at, embed] of embeds.entries()) {
    const { title, description, footer, author } = embed;
    const fields = objectsOf(embed.fields);
    checkText([at, 'title'], 'An embed’s title', title, EMBED_LIMITS.title);
    checkText([at, 'description'], 'An embed’s description', description, EMBED_LIMITS.description);
    checkText(
      [at, 'footer', 'text'],
      'An embed’s footer',
      objectOf(footer).text,
      EMBED_LIMITS.footer,
    );
    checkText(
      [at, 'author', 'name'],
      'An embed’s author',
      objectOf(author).name,
      EMBED_LIMITS.author,
    );
    check([at, 'fields'], 'An embed', 'field', fields.length, EMBED_LIMITS.fields);
    for (const [index, field] of fields.entries()) {
      for (const part of ['name', 'value'] as const) {
        const path = [at, 'fields', index, part];
        checkText(path, `The ${part} of an embed’s field`, field[part], EMBED_LIMITS[part]);
        if ((field[part] ?? undefined) !== undefined) continue;
        refuse('bad_embed', path, 'This field is required', `An embed’s field needs a ${part}.`);
      }
    }
  }
  if (total > EMBED_LIMITS.total) {
    const why = `A message’s embeds hold ${countOf(EMBED_LIMITS.total, 'character')} in all, and these have ${countOf(total, 'character')}.`;
    refuse('embed_too_long', [], `Embed size exceeds maximum size of ${EMBED_LIMITS.total}`, why);
  }
  return faults;
}
