import type { ReactNode } from 'react';
import { FAULT_ACTIONS, FAULT_TARGETS, type Fault } from '../../core/settings/world.ts';
import { FAULT_SECONDS } from '../../sim/world/faults.ts';
import { Select } from '../ui/Select.tsx';
import { DraftField } from './DraftField.tsx';
import { ListEditor } from './ListEditor.tsx';
import { SettingRow, type Setting } from './SettingRow.tsx';
import styles from './Settings.module.css';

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
      <p className={styles.help}>{ACTIONS[fault.do].means}</p>
    </>
  );
}
