import { InputError } from '../core/input-error.ts';
import type { Platform } from '../core/platform.ts';
import type { Recording } from '../core/recording/recording.ts';
import type { SettingsInput } from '../core/settings/schema.ts';
import { shorten } from '../core/text.ts';
import { checkSettings, mergeSettings, resolveSettings } from '../library/settings/resolve.ts';
import { platformOf, PRESET_NAMES } from '../library/settings/sections.ts';
import { describeIgnored, loadSettings, parseAssignment } from '../library/settings/yaml.ts';
import { PAYLOAD_KINDS, type PayloadKind } from '../platforms/debugger/detect.ts';
import { checkPlatform, PLATFORMS } from '../platforms/index.ts';
import { SHORTEST_FREEZE_MS } from '../sim/trace/freezes.ts';
import { FORMATS, type FormatId } from '../sources/formats.ts';
import { readInput } from '../sources/read-input.ts';
import type { Invocation, OptionValues } from './command.ts';
import { warn } from './output/print.ts';
import { readText } from './files.ts';

// The options that several commands share. Each reader gives undefined for an option that was left
// out, and refuses a bad value by the option's name.

export function numberOption(
  name: string,
  given: string | undefined,
  { least, most }: { least: number; most: number },
): number | undefined {
  if (given === undefined) return undefined;
  const value = Number(given);
  if (value >= least && value <= most) return value;
  throw new InputError(
    `--${name} must be a number from ${least} to ${most}, not ${shorten(given)}.`,
  );
}

export function choiceOption<Choice extends string>(
  name: string,
  given: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (given === undefined) return undefined;
  const choice = choices.find((known) => known === given.toLowerCase());
  if (choice) return choice;
  throw new InputError(`--${name} must be one of ${choices.join(', ')}, not ${shorten(given)}.`);
}

export const MAX_FREEZE_OPTION = {
  'max-freeze': {
    type: 'string',
    value: 'SECONDS',
    help: 'Fail if the chat stands still for longer than this while text is waiting',
  },
} as const;

/** No shorter pause counts as a freeze. */
const MAX_FREEZE_RANGE = { least: SHORTEST_FREEZE_MS / 1000, most: 86_400 };

export function maxFreezeOf(options: OptionValues<typeof MAX_FREEZE_OPTION>): number | undefined {
  return numberOption('max-freeze', options['max-freeze'], MAX_FREEZE_RANGE);
}

export const REPORT_OPTIONS = {
  ...MAX_FREEZE_OPTION,
  json: { type: 'boolean', help: 'Print the whole trace as JSON, which the app can open' },
} as const;

export const SETTINGS_OPTIONS = {
  platform: {
    type: 'string',
    value: 'NAME',
    help: `${PLATFORMS.join(' or ')} (default: the preset's platform, or ${PLATFORMS[0]})`,
  },
  preset: {
    type: 'string',
    value: 'NAME',
    help: `Start from a set of settings: ${PRESET_NAMES.join(', ')}`,
  },
  config: {
    type: 'string',
    value: 'FILE',
    help: 'Read settings from a YAML file. They override the preset',
  },
  set: {
    type: 'string',
    multiple: true,
    value: 'KEY=YAML',
    help: 'Override one setting, as in --set telegram.edit_rate_limit=3. Repeat it for more',
  },
} as const;

async function readConfig(file: string): Promise<SettingsInput> {
  const text = await readText(file);
  try {
    const { settings, ignored } = loadSettings(text);
    if (ignored.length > 0) warn(`${file}: ${describeIgnored(ignored)}`);
    return settings;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`) : error;
  }
}

export async function readSettingsOptions(
  options: OptionValues<typeof SETTINGS_OPTIONS>,
): Promise<{ platform: Platform; settings: SettingsInput }> {
  const settings = mergeSettings(
    options.config === undefined ? {} : await readConfig(options.config),
    checkSettings({ preset: options.preset }),
    ...(options.set ?? []).map(parseAssignment),
  );
  return { platform: checkPlatform(options.platform ?? platformOf(settings)), settings };
}

const FORMAT_IDS = FORMATS.map(({ id }) => id);

/** The options of every command that plays a recording. */
export const RECORDING_OPTIONS = {
  ...SETTINGS_OPTIONS,
  as: {
    type: 'string',
    value: 'FORMAT',
    help: `The format of FILE: ${FORMAT_IDS.join(', ')} (default: detected)`,
  },
} as const;

export function formatOf(options: { as?: string }): FormatId | undefined {
  return choiceOption('as', options.as, FORMAT_IDS);
}

const KINDS = Object.keys(PAYLOAD_KINDS) as PayloadKind[];

/** A part of a kind's id will do: `html` for `telegram-html`, or `json` for `request-json`. */
export function payloadKindOf({ as: name }: { as?: string }): PayloadKind | undefined {
  if (name === undefined) return undefined;
  const kind = KINDS.find((id) =>
    [id, id.replace(/^\w+-/, ''), ...id.split('-')].includes(name.toLowerCase()),
  );
  if (!kind) throw new InputError(`--as must be one of ${KINDS.join(', ')}, not ${shorten(name)}.`);
  return kind;
}

/** `checkText` may refuse a text whose format the user did not name. */
export async function readRecordingOptions(
  { file, options }: Invocation<typeof RECORDING_OPTIONS>,
  checkText?: (text: string) => void,
): Promise<{
  text: string;
  recording: Recording;
  platform: Platform;
  settings: SettingsInput;
}> {
  const { platform, settings } = await readSettingsOptions(options);
  const format = formatOf(options);
  const charsPerSecond = resolveSettings(settings).simulation.chars_per_second;
  const text = await readText(file);
  if (!format) checkText?.(text);
  const recording = await readInput(text, { charsPerSecond, format });
  return { text, recording, platform, settings };
}
