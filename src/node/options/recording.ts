import { InputError } from '../../core/input-error.ts';
import type { Platform } from '../../core/platform.ts';
import type { Recording } from '../../core/recording/recording.ts';
import { resolveSettings } from '../../core/settings/resolve.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { shorten } from '../../core/shorten.ts';
import { FORMATS, type FormatId } from '../../sources/formats.ts';
import { readInput } from '../../sources/read-input.ts';
import type { Invocation } from '../command.ts';
import { readText } from '../read-text.ts';
import { readSettingsOptions, SETTINGS_OPTIONS } from './settings.ts';

/** The options of every command that plays a recording. */
export const RECORDING_OPTIONS = {
  ...SETTINGS_OPTIONS,
  as: { type: 'string', value: 'FORMAT', help: 'Read FILE as this format, not the one detected' },
} as const;

export function checkFormat(name: string): FormatId {
  const ids = FORMATS.map(({ id }) => id);
  const format = ids.find((id) => id === name.toLowerCase());
  if (!format) throw new InputError(`--as must be one of ${ids.join(', ')}, not ${shorten(name)}.`);
  return format;
}

export async function readRecordingOptions({
  file,
  options,
}: Invocation<typeof RECORDING_OPTIONS>): Promise<{
  text: string;
  recording: Recording;
  platform: Platform;
  settings: SettingsInput;
}> {
  const { platform, settings } = await readSettingsOptions(options);
  const format = options.as === undefined ? undefined : checkFormat(options.as);
  const charsPerSecond = resolveSettings(settings).simulation.chars_per_second;
  const text = await readText(file);
  const recording = await readInput(text, { charsPerSecond, format });
  return { text, recording, platform, settings };
}
