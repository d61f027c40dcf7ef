import { Zap } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { FAULT_ACTIONS, type Fault } from '../../core/settings/world.ts';
import type { TraceCall } from '../../sim/trace/trace.ts';
import { addFault } from '../state/settings.ts';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/Select.tsx';
import { Section } from './parts/blocks.tsx';
import styles from './parts/parts.module.css';
import { FAULT_EFFECTS } from './wording.ts';

/** Faults that only some calls can meet. Discord refuses no markup: its clients read it. */
const CAN_MEET: Partial<Record<Fault['do'], (call: TraceCall) => boolean>> = {
  parse_error: ({ request: { body } }) => 'parse_mode' in body || 'entities' in body,
  too_old: ({ kind }) => kind === 'edit',
  deleted: ({ kind }) => kind === 'edit' || kind === 'delete',
};

export function AddFault({ call }: { call: TraceCall }): ReactNode {
  const { kind, nth } = call;
  const [action, setAction] = useState<Fault['do']>('flood');
  const actions = FAULT_ACTIONS.filter((option) => CAN_MEET[option]?.(call) ?? true);
  return (
    <Section title="What if this call…">
      <div className={styles.controls}>
        <Select
          aria-label="Kind of fault"
          options={actions}
          labelOf={(option) => FAULT_EFFECTS[option]}
          value={action}
          onChange={setAction}
        />
        <Button icon={Zap} size="small" onClick={() => addFault({ on: kind, nth, do: action })}>
          Add a fault here
        </Button>
      </div>
    </Section>
  );
}
