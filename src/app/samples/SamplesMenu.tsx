import { Library, ShieldCheck, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Platform } from '../../core/platform.ts';
import type { Section, SettingsInput } from '../../core/settings/schema.ts';
import { defaultSettings } from '../../library/settings/resolve.ts';
import { describeValue } from '../settings/wording.ts';
import { firstPlatform, useWork } from '../state/open-work.ts';
import { useReading, useRuns } from '../state/results.ts';
import { changedSettings, differ, revealSetting, setSetting } from '../state/settings.ts';
import { Button } from '../ui/Button.tsx';
import { Chip } from '../ui/Badge.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { EARLIER_ENTRIES, GALLERY } from './gallery.ts';
import { openSample, sampleById } from './open-sample.ts';
import styles from './Samples.module.css';
import { FORMAT_SAMPLES, PRESET_SAMPLES, REPLY_SAMPLES, type Sample } from './samples.ts';

const SCRIPTED =
  'Every sample is scripted: its words are model-written, and their pace is made up.';

export function SamplesMenu(): ReactNode {
  return (
    <Menu label="Samples" icon={Library} className={styles.menu}>
      <div className={styles.columns}>
        <SampleGroup title="Replies" samples={REPLY_SAMPLES} />
        <SampleGroup title="How bots lose answers" samples={GALLERY} />
        <SampleGroup title="Presets" samples={PRESET_SAMPLES} />
        <SampleGroup title="Other formats" samples={FORMAT_SAMPLES} />
      </div>
      <p className={styles.footnote}>{SCRIPTED}</p>
    </Menu>
  );
}

function SampleGroup({ title, samples }: { title: string; samples: readonly Sample[] }): ReactNode {
  const current = useWork(({ input }) => input.sample);
  return (
    <div className={styles.group}>
      <h2>
        {title} <span>scripted</span>
      </h2>
      {samples.map((sample) => (
        <MenuItem
          key={sample.id}
          description={sample.shows}
          current={sample.id === current}
          onSelect={() => void openSample(sample)}
        >
          {sample.title}
        </MenuItem>
      ))}
    </div>
  );
}

const SAVED_TRACE = {
  title: 'A saved trace',
  shows: 'It is shown as it was saved. Change a setting, and its replies are simulated afresh.',
};

const OTHER_INPUT = { title: 'Taken from a recording', shows: 'These settings came with it.' };

/** Says what the open sample shows, and which settings it brought. */
export function ScenarioBar(): ReactNode {
  const scenario = useWork((work) => work.scenario);
  const isNaive = useWork((work) => changedSettings(work).simulation?.bot === 'naive');
  const chats = useWork(({ view }) => view.chats);
  const isComparing = useRuns(({ pinned }) => pinned !== undefined);
  const isTrace = useReading(
    ({ reading }) => reading.kind === 'recording' && reading.saved !== undefined,
  );
  if (!scenario) return null;
  const sample = sampleById(scenario.sample);
  const { title, shows } = sample ?? (isTrace ? SAVED_TRACE : OTHER_INPUT);
  const brought = broughtSettings(scenario.settings, firstPlatform(chats));
  const remedy = [...GALLERY, ...EARLIER_ENTRIES].find((entry) => entry === sample)?.remedy;
  // Two chats need the room, and only the switch between the bots is worth it.
  if (isComparing && !remedy) return null;

  return (
    <div className={styles.scenario}>
      <p>
        <strong>{title}.</strong> {remedy && !isNaive ? remedy : shows}
      </p>
      <div className={styles.chips}>
        {sample && <Chip title={SCRIPTED}>Scripted</Chip>}
        {brought.map(({ section, key, words }) => (
          <Chip
            key={section + key}
            title="This setting came with the input, and applies only while that is open."
            onClick={() => revealSetting(section, key)}
          >
            {key === 'faults' ? words : `${key}: ${words}`}
          </Chip>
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

/** Those that differ from the defaults: the rest only undo the user's own. */
function broughtSettings(
  settings: SettingsInput,
  platform: Platform,
): { section: Section; key: string; words: string }[] {
  const defaults = defaultSettings();
  return [platform, 'simulation' as const].flatMap((section) =>
    Object.entries(settings[section] ?? {})
      .filter(([key]) => differ(settings, defaults, section, key))
      .map(([key, value]) => ({ section, key, words: describeValue(value) })),
  );
}
