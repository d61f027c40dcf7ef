import { ShieldCheck, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Platform } from '../../core/platform.ts';
import { defaultSettings } from '../../core/settings/defaults.ts';
import type { Section, SettingsInput } from '../../core/settings/schema.ts';
import type { Fault } from '../../core/settings/world.ts';
import { changedSettings, differ, revealSetting, setSetting } from '../state/settings.ts';
import { useWorkspace } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { GALLERY } from './gallery.ts';
import styles from './Samples.module.css';
import { SAMPLES } from './samples.ts';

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
  const chats = useWorkspace(({ view }) => view.chats);
  if (!scenario) return null;
  const sample = [...SAMPLES, ...GALLERY].find(({ id }) => id === scenario.sample);
  const { title, shows } = sample ?? SAVED_TRACE;
  const faults = scenario.settings.simulation?.faults ?? [];
  const remedy = GALLERY.find((entry) => entry === sample)?.remedy;

  return (
    <div className={styles.scenario}>
      <p>
        <strong>{title}.</strong> {remedy && !isNaive ? remedy : shows}
      </p>
      <div className={styles.chips}>
        {sample && <span className={styles.scripted}>Scripted</span>}
        {broughtSettings(scenario.settings, chats === 'discord' ? chats : 'telegram').map(
          ({ section, key, value }) => (
            <button
              key={section + key}
              type="button"
              title="It came with this input, and leaves with it."
              className={styles.chip}
              onClick={() => revealSetting(section, key)}
            >
              {key === 'faults'
                ? faults.map(describeFault).join('; ')
                : `${key}: ${wordsFor(value)}`}
            </button>
          ),
        )}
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

/** Those that differ from the defaults: the rest only undo the user's own. */
function broughtSettings(
  settings: SettingsInput,
  platform: Platform,
): { section: Section; key: string; value: unknown }[] {
  const defaults = defaultSettings();
  return [platform, 'simulation' as const].flatMap((section) =>
    Object.entries(settings[section] ?? {})
      .filter(([key]) => differ(settings, defaults, section, key))
      .map(([key, value]) => ({ section, key, value })),
  );
}

function describeFault({ on, nth, rate = 0, do: action, seconds }: Fault): string {
  const calls = nth === undefined ? `${Math.round(rate * 100)}% of ${on} calls` : `${on} ${nth}`;
  return `${action} on ${calls}${seconds === undefined ? '' : `, ${seconds} s`}`;
}

function wordsFor(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
