import { InputError, messageOf } from '../../core/input-error.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { countOf } from '../../core/units.ts';
import {
  describeIgnored,
  exportSettings,
  importSettings,
  type ImportedSettings,
} from '../../library/settings/yaml.ts';
import { readFile } from '../input/read-file.ts';
import { countSettings, rewrittenOverrides, without } from '../state/settings.ts';
import { showNote, type Note } from '../state/status.ts';
import { changeWork, useWork } from '../state/open-work.ts';

// The version is a comment, as a bot's own configuration may well have a key called `version`.
const HEADING = '# streamscope settings, version ';
const VERSION = 1;

export function writeSettingsFile(settings: SettingsInput): string {
  return `${HEADING}${VERSION}\n${exportSettings(settings)}`;
}

function isOwnSettingsFile(text: string): boolean {
  return text.startsWith(HEADING);
}

export function readSettingsFile(text: string): ImportedSettings {
  const version = isOwnSettingsFile(text) ? parseInt(text.slice(HEADING.length)) : VERSION;
  if (version > VERSION) {
    throw new InputError(`It has version ${version}; this streamscope reads version ${VERSION}.`);
  }
  return importSettings(text);
}

const MOST_KEYS_NAMED = 20;

/** Replaces the user's settings, and drops those of the sample that would hide them. */
function apply(imported: SettingsInput): { undo: () => void } {
  const { id, settings, overrides, scenario } = useWork.getState();
  const brought = scenario && without(scenario.settings, imported);
  if (brought && imported.preset) brought.preset = undefined;
  changeWork({
    settings: imported,
    overrides: rewrittenOverrides(() => ({})),
    scenario: brought && { ...scenario, settings: brought },
  });
  return {
    undo: () =>
      changeWork({ settings, overrides, ...(useWork.getState().id === id && { scenario }) }),
  };
}

function importText(name: string, text: string): Note {
  const { settings, ignored } = readSettingsFile(text);
  const count = countSettings(settings);
  const unnamed = ignored.length - MOST_KEYS_NAMED;
  const passedOver =
    describeIgnored(ignored.slice(0, MOST_KEYS_NAMED)) +
    (unnamed > 0 ? ` So were ${countOf(unnamed, 'other key')}.` : '');
  if (count === 0 && !isOwnSettingsFile(text)) {
    return {
      message: `${name} has no setting of streamscope's, so nothing changed. ${passedOver}`,
    };
  }
  return {
    message: `Imported ${countOf(count, 'setting')} from ${name}. ${passedOver}`,
    actions: [{ label: 'Undo', run: apply(settings).undo }],
  };
}

/** Only the settings are kept. Of other keys the names are shown, and never the values. */
export async function importSettingsFile(file: File): Promise<void> {
  try {
    showNote('import', importText(file.name, await readFile(file)));
  } catch (error) {
    const message = `${file.name} could not be imported: ${messageOf(error)}`;
    showNote('import', { tone: 'danger', message });
  }
}
