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
import { FORMATS, type FormatId } from '../sources/formats.ts';
import { readInput } from '../sources/read-input.ts';
import type { Invocation, OptionValues } from './command.ts';
import { warn } from './output/print.ts';
import { readText } from './read-text.ts';

// Each gives undefined for an option that was left out, and refuses a bad value by the option's name.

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

export const SETTINGS_OPTIONS = {
  platform: {
    type: 'string',
    value: 'NAME',
    help: `${PLATFORMS.join(' or ')} (default: the preset's platform, or ${PLATFORMS[0]})`,
  },
  preset: { type: 'string', value: 'NAME', help: `Start from ${PRESET_NAMES.join(', ')}` },
  config: {
    type: 'string',
    value: 'FILE',
    help: 'Read settings from YAML. They override the preset',
  },
  set: {
    type: 'string',
    multiple: true,
    value: 'KEY=YAML',
    help: 'Override one setting, as in --set telegram.edit_rate_limit=3',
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
  as: { type: 'string', value: 'FORMAT', help: `${FORMAT_IDS.join(', ')} (default: detected)` },
} as const;

export function formatOf(options: { as?: string }): FormatId | undefined {
  return choiceOption('as', options.as, FORMAT_IDS);
}

const KINDS = Object.keys(PAYLOAD_KINDS).filter((id): id is PayloadKind => id in PAYLOAD_KINDS);

/** Either word of a kind's name will do: `html`, `MarkdownV2`, `discord`, `json`. */
export function payloadKindOf({ as: name }: { as?: string }): PayloadKind | undefined {
  if (name === undefined) return undefined;
  const kind = KINDS.find((id) =>
    [id, id.replace(/^\w+-/, ''), ...id.split('-')].includes(name.toLowerCase()),
  );
  if (!kind) throw new InputError(`--as must be one of ${KINDS.join(', ')}, not ${shorten(name)}.`);
  return kind;
}

/** `screen` may refuse a text before its format is detected. */
export async function readRecordingOptions(
  { file, options }: Invocation<typeof RECORDING_OPTIONS>,
  screen?: (text: string) => void,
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
  if (!format) screen?.(text);
  const recording = await readInput(text, { charsPerSecond, format });
  return { text, recording, platform, settings };
}
