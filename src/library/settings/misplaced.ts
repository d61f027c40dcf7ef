import * as v from 'valibot';
import { InputError } from '../../core/input-error.ts';
import { isObject } from '../../core/json.ts';
import { oneOf } from '../../core/settings/fields.ts';
import { shorten } from '../../core/text.ts';
import { schemasOf, PRESET_NAMES, SECTIONS } from './sections.ts';

/** `Edit-Rate-Limit` and `editRateLimit` are both `edit_rate_limit`. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '');
}

interface Place {
  path: string;
  schema: v.GenericSchema;
}

const PLACES: Place[] = [
  { path: 'preset', schema: oneOf(PRESET_NAMES) },
  ...SECTIONS.flatMap((section) =>
    Object.entries(schemasOf(section)).map(([key, schema]) => ({
      path: `${section}.${key}`,
      schema,
    })),
  ),
];

/** Passing over one of these could post what was meant to stay hidden, wherever it stands. */
const PRIVATE = ['tool_output', 'show_thinking'].map(foldKey);
const OUR_PARENTS = [...SECTIONS, 'streamscope', 'settings'];
const DEEPEST = 4;

function keyOf(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1);
}

/**
 * Where the setting at `path` belongs, if it is ours and stands elsewhere. A bot's own file may
 * well have a `bot:`, a `chat:` or a `rag.chunk_size`: a common word is ours only with a value
 * that we would take, and a nested key only under a name of ours.
 */
function placesFor(path: string, value: unknown): string[] {
  const key = foldKey(keyOf(path));
  const places = PLACES.filter((place) => foldKey(keyOf(place.path)) === key);
  const parents = path.split('.').slice(0, -1).map(foldKey);
  const isNearOurs = parents.length === 0 || parents.some((name) => OUR_PARENTS.includes(name));
  if (!isNearOurs && !PRIVATE.includes(key)) return [];
  return places
    .filter(({ path: own, schema }) => (own.includes('_') ? !isObject(value) : v.is(schema, value)))
    .map((place) => place.path);
}

/**
 * A sentence on the first of our settings in `value`, which stands under a key that is not ours.
 * `root` is the option that holds the settings, where the key stands beside it.
 */
export function describeMisplaced(path: string, value: unknown, root = ''): string | undefined {
  if (value === null || value === undefined) return undefined;
  const places = placesFor(path, value);
  const named = places.filter((place) => foldKey(path).includes(foldKey(place)));
  const [place, other] = (named.length > 0 ? named : places).map((each) => root + each);
  if (place === path) {
    return `${path} must be nested: put ${keyOf(place)} under ${place.split('.')[0]}.`;
  }
  if (place && foldKey(place) === foldKey(path)) {
    return `${shorten(path)} is misspelled. Did you mean ${place}?`;
  }
  if (place) {
    const alternative = other ? ` On the other platform it is ${other}.` : '';
    return `${shorten(path)} is in the wrong place. Did you mean ${place}?${alternative}`;
  }
  if (!isObject(value) || path.split('.').length >= DEEPEST) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const fault = describeMisplaced(`${path}.${key}`, inner, root);
    if (fault) return fault;
  }
  return undefined;
}

/** Throws an `InputError` for a setting that stands beside the option `settings`, not in it. */
export function refuseSettingsAmong(options: object | undefined): void {
  for (const [key, value] of Object.entries(options ?? {})) {
    const isForeignObject = isObject(value) && !SECTIONS.some((section) => section === key);
    const fault = isForeignObject ? undefined : describeMisplaced(key, value, 'settings.');
    if (fault) throw new InputError(`The option ${fault}`);
  }
}
