import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  CALL_KINDS,
  FAULT_ACTIONS,
  FAULT_TARGETS,
  LIMIT_MODELS,
  type Fault,
  type Limits,
  type LimitWindow,
} from '../../core/settings/world.ts';
import { whyNotMet } from '../../library/settings/no-effect.ts';
import { FAULT_SECONDS } from '../../sim/world/faults.ts';
import { useRuns } from '../state/results.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Select } from '../ui/Select.tsx';
import { DraftField } from './DraftField.tsx';
import { SettingRow, type Setting } from './SettingRow.tsx';
import styles from './Settings.module.css';

interface ListEditorProps<Item> {
  /** What one item is called. */
  noun: string;
  items: readonly Item[];
  newItem: Item;
  onChange: (items: Item[]) => boolean;
  children: (item: Item, replace: (item: Item) => boolean) => ReactNode;
}

function ListEditor<Item>({
  noun,
  items,
  newItem,
  onChange,
  children,
}: ListEditorProps<Item>): ReactNode {
  return (
    <div className={styles.list}>
      {items.map((item, index) => (
        <div key={index} role="group" aria-label={`${noun} ${index + 1}`} className={styles.item}>
          <div className={styles.fields}>
            {children(item, (next) => onChange(items.with(index, next)))}
          </div>
          <IconButton
            icon={X}
            size="small"
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button icon={Plus} size="small" onClick={() => onChange([...items, newItem])}>
        Add a {noun}
      </Button>
    </div>
  );
}

const NEW_WINDOW: LimitWindow = { calls: 5, seconds: 5 };
const OWN = 'my own windows';

export function LimitsSetting({ setting }: { setting: Setting<Limits> }): ReactNode {
  const limits = setting.value;
  return (
    <SettingRow
      setting={setting}
      inline={({ id, describedBy, set }) => (
        <Select
          id={id}
          aria-describedby={describedBy}
          options={[...LIMIT_MODELS, OWN]}
          value={Array.isArray(limits) ? OWN : limits}
          onChange={(choice) => set(choice === OWN ? [NEW_WINDOW] : choice)}
        />
      )}
      below={({ set }) =>
        Array.isArray(limits) && (
          <ListEditor noun="window" items={limits} newItem={NEW_WINDOW} onChange={set}>
            {(window, replace) => <WindowFields window={window} onChange={replace} />}
          </ListEditor>
        )
      }
    />
  );
}

interface WindowFieldsProps {
  window: LimitWindow;
  onChange: (window: LimitWindow) => boolean;
}

function WindowFields({ window, onChange }: WindowFieldsProps): ReactNode {
  const counted = window.on ?? ['send', 'edit'];
  return (
    <>
      <div>
        <DraftField
          type="number"
          aria-label="calls"
          min={1}
          value={window.calls}
          onType={(text) => onChange({ ...window, calls: Number(text) })}
        />
        calls in
        <DraftField
          type="number"
          aria-label="seconds"
          min={0}
          step="any"
          value={window.seconds}
          onType={(text) => onChange({ ...window, seconds: Number(text) })}
        />
        seconds
      </div>
      <div>
        {CALL_KINDS.map((kind) => (
          <label key={kind}>
            <input
              type="checkbox"
              checked={counted.includes(kind)}
              onChange={({ target }) => {
                const others = counted.filter((other) => other !== kind);
                onChange({ ...window, on: target.checked ? [...others, kind] : others });
              }}
            />
            {kind}
          </label>
        ))}
      </div>
    </>
  );
}

const NEW_FAULT: Fault = { on: 'edit', nth: 3, do: 'flood', seconds: 10 };
const WHEN = { nth: { nth: 1, rate: undefined }, rate: { nth: undefined, rate: 0.1 } };

const ACTIONS: Record<Fault['do'], { means: string; isTimed?: true }> = {
  flood: { means: 'A 429 that names a wait.', isTimed: true },
  server_error: { means: 'A 5xx: the call is not carried out.' },
  timeout_lost: { means: 'No response, and the call is not carried out.' },
  timeout_delivered: { means: 'No response, though the call is carried out.' },
  slow: { means: 'The call succeeds, late.', isTimed: true },
  parse_error: { means: 'The markup is refused.' },
  too_old: { means: 'The message can no longer be edited.' },
  deleted: { means: 'Someone has deleted the message.' },
  restart: { means: 'A 5xx, though the call is carried out.' },
  blocked: { means: 'From now on, every call gets a 403.' },
  migrated: { means: 'The Telegram group becomes a supergroup with a new id.' },
  bad_buttons: {
    means:
      "From now on, buttons are refused. For this fault, the bot's messages get a Stop button.",
  },
  no_history: {
    means:
      'Discord refuses a message that replies to another. For this fault, the bot sends its answer as a reply to the prompt.',
  },
};

export function FaultsSetting({ setting }: { setting: Setting<Fault[]> }): ReactNode {
  return (
    <SettingRow
      setting={setting}
      below={({ set }) => (
        <ListEditor noun="fault" items={setting.value} newItem={NEW_FAULT} onChange={set}>
          {(fault, replace) => <FaultFields fault={fault} onChange={replace} />}
        </ListEditor>
      )}
    />
  );
}

interface FaultFieldsProps {
  fault: Fault;
  onChange: (fault: Fault) => boolean;
}

function FaultFields({ fault, onChange }: FaultFieldsProps): ReactNode {
  const notMet = useRuns(({ simulated }) => {
    const reasons = simulated.map(({ trace }) => whyNotMet(fault, trace));
    return reasons.every(Boolean) ? reasons[0] : undefined;
  });
  const when = fault.rate === undefined ? 'nth' : 'rate';
  const change = (part: Partial<Fault>): boolean => onChange({ ...fault, ...part });
  return (
    <>
      <div>
        <Select
          aria-label="do"
          options={FAULT_ACTIONS}
          value={fault.do}
          onChange={(action) =>
            change({ do: action, seconds: ACTIONS[action].isTimed && fault.seconds })
          }
        />
        {ACTIONS[fault.do].isTimed && (
          <>
            <DraftField
              type="number"
              aria-label="seconds"
              min={0}
              step="any"
              placeholder={String(FAULT_SECONDS)}
              value={fault.seconds}
              onType={(text) => change({ seconds: text === '' ? undefined : Number(text) })}
            />
            seconds
          </>
        )}
      </div>
      <div>
        on
        <Select
          aria-label="on"
          options={FAULT_TARGETS}
          value={fault.on}
          onChange={(on) => change({ on })}
        />
        <Select
          aria-label="Which calls"
          options={['nth', 'rate']}
          labelOf={(option) => (option === 'nth' ? 'number' : 'at rate')}
          value={when}
          onChange={(option) => change(WHEN[option])}
        />
        <DraftField
          key={when}
          type="number"
          aria-label={when}
          min={when === 'nth' ? 1 : 0}
          step={when === 'nth' ? 1 : 0.01}
          value={fault[when]}
          onType={(text) => change({ [when]: Number(text) })}
        />
      </div>
      <p className={styles.help}>
        {ACTIONS[fault.do].means} {notMet && <em className={styles.noEffect}>{notMet}</em>}
      </p>
    </>
  );
}
