import * as v from 'valibot';
import { InputError } from '../../core/input-error.ts';
import { shorten } from '../../core/text.ts';
import {
  earlierPaceFor,
  firstDefaultsFor,
  checkSettings,
  mergeSettings,
} from '../../library/settings/resolve.ts';
import { VIEW } from '../state/view-schema.ts';
import { WORK_KIND, WORK_VERSION, type SavedWork } from './work.ts';

export const optionalText = v.optional(v.string());
export const SETTINGS = v.pipe(v.unknown(), v.transform(checkSettings));

/** What shared work and stored work both hold, apart from the text. */
export const INPUT_FIELDS = { name: optionalText, sample: optionalText, readAs: optionalText };
export const WORK_FIELDS = {
  settings: SETTINGS,
  scenario: v.optional(v.object({ sample: optionalText, settings: SETTINGS })),
  view: VIEW,
  playhead: v.union([v.literal('end'), v.pipe(v.number(), v.finite(), v.minValue(0))]),
};

const WORK = v.object({
  kind: v.literal(WORK_KIND),
  version: v.picklist([1, 2, WORK_VERSION]),
  input: v.pipe(
    v.object({ text: optionalText, ...INPUT_FIELDS }),
    v.check(({ text, sample }) => (text === undefined) !== (sample === undefined)),
  ),
  ...WORK_FIELDS,
});

export function damaged(): InputError {
  return new InputError('it is damaged or cut short.');
}

export function checkVersion(version: number, known: number): void {
  if (version <= known) return;
  throw new InputError(
    `a later streamscope saved it, as version ${version}, and this one reads version ${known}.`,
  );
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw damaged();
  }
}

/** Throws an `InputError` whose message follows `… could not be opened:`. */
export function readVersioned<Value>(
  schema: v.GenericSchema<unknown, Value>,
  version: number,
  json: unknown,
): Value {
  if (v.is(v.object({ version: v.number() }), json)) checkVersion(json.version, version);
  const result = v.safeParse(schema, json, { abortEarly: true });
  if (result.success) return result.output;
  const path = v.getDotPath(result.issues[0]);
  throw path ? new InputError(`it is damaged: ${shorten(path)} is missing or wrong.`) : damaged();
}

/** The work as it was written. Stored work is read so, and takes today's defaults. */
export function readWork(json: unknown): SavedWork {
  return readVersioned(WORK, WORK_VERSION, json);
}

/** A link or a share file, which shows what it showed when it was made. */
export function readSharedWork(json: unknown): SavedWork {
  const work = readWork(json);
  if (work.version === WORK_VERSION) return work;
  const saved = mergeSettings(work.settings, work.scenario?.settings ?? {});
  const first = work.version === 1 ? firstDefaultsFor(saved) : {};
  const settings = mergeSettings(first, earlierPaceFor(saved), work.settings);
  return { ...work, version: WORK_VERSION, settings };
}
