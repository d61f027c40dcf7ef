import type { ReactNode } from 'react';
import {
  CALL_KINDS,
  LIMIT_MODELS,
  type Limits,
  type LimitWindow,
} from '../../core/settings/world.ts';
import { Select } from '../ui/Select.tsx';
import { DraftField } from './DraftField.tsx';
import { ListEditor } from './ListEditor.tsx';
import { SettingRow, type Setting } from './SettingRow.tsx';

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
