import { InputError } from '../../core/input-error.ts';
import { checkPlatform, type Platform } from '../../core/platform.ts';
import { platformOf } from '../../core/settings/presets.ts';
import { checkSettings, mergeSettings } from '../../core/settings/resolve.ts';
import { PRESET_NAMES, type SettingsInput } from '../../core/settings/schema.ts';
import { describeIgnored, loadSettings, parseAssignment } from '../../core/settings/yaml.ts';
import type { OptionValues } from '../command.ts';
import { warn } from '../output/print.ts';
import { readText } from '../read-text.ts';

export const SETTINGS_OPTIONS = {
  platform: {
    type: 'string',
    value: 'NAME',
    help: "telegram or discord; else the preset's, else telegram",
  },
  preset: { type: 'string', value: 'NAME', help: PRESET_NAMES.join(', ') },
  config: { type: 'string', value: 'FILE', help: 'Settings as YAML, laid over the preset' },
  set: {
    type: 'string',
    multiple: true,
    value: 'KEY=YAML',
    help: 'One setting, laid over the file: --set telegram.edit_rate_limit=3',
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
