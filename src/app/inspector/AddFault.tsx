import { Zap } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { FAULT_ACTIONS, type Fault } from '../../core/settings/world.ts';
import type { CallKind } from '../../core/stream/transport.ts';
import type { TraceCall } from '../../sim/trace/trace.ts';
import { addFault } from '../state/settings.ts';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/Select.tsx';
import { Section } from './parts/blocks.tsx';
import styles from './parts/parts.module.css';
import { FAULT_EFFECTS } from './wording.ts';

/** Faults that only some kinds of call can meet. */
const ONLY_ON: Partial<Record<Fault['do'], CallKind[]>> = {
  parse_error: ['send', 'edit', 'draft'],
  too_old: ['edit', 'delete'],
  deleted: ['edit', 'delete'],
};

export function AddFault({ call: { kind, nth } }: { call: TraceCall }): ReactNode {
  const [action, setAction] = useState<Fault['do']>('flood');
  const actions = FAULT_ACTIONS.filter((option) => ONLY_ON[option]?.includes(kind) ?? true);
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
