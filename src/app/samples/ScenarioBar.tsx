import { ShieldCheck, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { resolveSettings, SECTIONS } from '../../core/settings/resolve.ts';
import type { Section, SettingsInput } from '../../core/settings/schema.ts';
import { changedSettings, revealSetting, setSetting, valueIn } from '../state/settings.ts';
import { useWorkspace } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { GALLERY } from './gallery.ts';
import styles from './Samples.module.css';
import { FORMAT_SAMPLES, PRESET_SAMPLES, REPLY_SAMPLES } from './samples.ts';

const SAMPLES = [...REPLY_SAMPLES, ...PRESET_SAMPLES, ...FORMAT_SAMPLES, ...GALLERY];
const SAVED_TRACE = {
  title: 'A saved trace',
  shows: 'It is shown as it was saved. Change a setting, and its replies are simulated afresh.',
};

/** Says what the open sample shows, and which settings it brought. */
export function ScenarioBar(): ReactNode {
  const scenario = useWorkspace((workspace) => workspace.scenario);
  const isNaive = useWorkspace(
    (workspace) => changedSettings(workspace).simulation?.bot === 'naive',
  );
  if (!scenario) return null;
  const sample = SAMPLES.find(({ id }) => id === scenario.sample);
  const { title, shows } = sample ?? SAVED_TRACE;
  const remedy = GALLERY.find((entry) => entry === sample)?.remedy;

  return (
    <div className={styles.scenario}>
      <p>
        <strong>{title}.</strong> {remedy && !isNaive ? remedy : shows}
      </p>
      <div className={styles.chips}>
        {sample && <span className={styles.scripted}>Scripted sample</span>}
        {broughtSettings(scenario.settings).map(({ section, key, value }) => (
          <button
            key={section + key}
            type="button"
            title="It came with this input, and leaves with it."
            className={styles.chip}
            onClick={() => revealSetting(section, key)}
          >
            {key}: {wordsFor(value)}
          </button>
        ))}
        {remedy && <BotSwitch isNaive={isNaive} />}
      </div>
    </div>
  );
}

function BotSwitch({ isNaive }: { isNaive: boolean }): ReactNode {
  return (
    <Button
      size="small"
      variant={isNaive ? 'primary' : 'outline'}
      icon={isNaive ? ShieldCheck : ShieldOff}
      className={styles.switch}
      onClick={() => setSetting('simulation', 'bot', isNaive ? 'streamscope' : 'naive')}
    >
      {isNaive ? 'Now run streamscope' : 'Back to the naive bot'}
    </Button>
  );
}

/** Those that differ from the defaults: a saved trace brings every setting. */
function broughtSettings(
  settings: SettingsInput,
): { section: Section; key: string; value: unknown }[] {
  const defaults = resolveSettings();
  return SECTIONS.flatMap((section) =>
    Object.entries(settings[section] ?? {})
      .filter(([key, value]) => wordsFor(value) !== wordsFor(valueIn(defaults, section, key)))
      .map(([key, value]) => ({ section, key, value })),
  );
}

/** As it would stand in the YAML, without the punctuation. */
function wordsFor(value: unknown): string {
  if (Array.isArray(value)) return value.map(wordsFor).join('; ');
  if (typeof value !== 'object' || value === null) return String(value);
  const given = Object.entries(value).filter(([, part]) => part !== undefined);
  return given.map(([key, part]) => `${key} ${wordsFor(part)}`).join(', ');
}
