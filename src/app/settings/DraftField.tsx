import { useState, type ComponentProps, type ReactNode } from 'react';

interface DraftFieldProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  type: 'number' | 'text';
  value: number | string | undefined;
  /** Says whether the text was accepted. */
  onType: (text: string) => boolean;
}

/** A field that keeps what is being typed, such as the `15` of `1500`, while it is not yet valid. */
export function DraftField({ value, onType, ...rest }: DraftFieldProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; isValid: boolean; over: typeof value }>();
  const isCurrent = draft && (draft.isValid ? Number(draft.text) === value : draft.over === value);
  if (draft && !isCurrent) setDraft(undefined);

  return (
    <input
      value={isCurrent ? draft.text : (value ?? '')}
      aria-invalid={isCurrent && !draft.isValid}
      autoComplete="off"
      spellCheck={false}
      onChange={({ target }) =>
        setDraft({ text: target.value, isValid: onType(target.value), over: value })
      }
      {...rest}
    />
  );
}
