import type { ReactNode } from 'react';
import type { HiddenKind } from '../../core/secrets/recording.ts';
import styles from './SharePanel.module.css';

const LABELS: Record<HiddenKind, string> = {
  thinking: 'Include thinking',
  tools: 'Include tool results',
};

interface HiddenPartsProps {
  /** Follows "left out of". */
  of: string;
  hidden: readonly HiddenKind[];
  included: readonly HiddenKind[];
  onChange: (included: HiddenKind[]) => void;
}

/** A box to tick for each kind of text that the settings hide. */
export function HiddenParts({ of, hidden, included, onChange }: HiddenPartsProps): ReactNode {
  if (hidden.length === 0) return null;
  return (
    <fieldset className={styles.hidden}>
      <legend>Your settings hide some text. It is left out of {of} unless you tick it here.</legend>
      {hidden.map((kind) => (
        <label key={kind}>
          <input
            type="checkbox"
            checked={included.includes(kind)}
            onChange={({ target }) =>
              onChange(
                target.checked ? [...included, kind] : included.filter((each) => each !== kind),
              )
            }
          />
          {LABELS[kind]}
        </label>
      ))}
    </fieldset>
  );
}

export function MaskedRemark(): ReactNode {
  return <p className={styles.remark}>Recognised keys and passwords are masked.</p>;
}
