import { useState, type ChangeEvent, type ComponentProps, type ReactNode } from 'react';
import { checkpointSettings, useUntilSettingsChange } from '../state/settings.ts';

interface DraftFieldProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  type: 'number' | 'text';
  value: number | string | undefined;
  /** Says whether the text was accepted. */
  onType: (text: string) => boolean;
}

interface Draft {
  text: string;
  isValid: boolean;
  /** Puts the settings back as they were before this text was begun. */
  restore: () => void;
}

/** One more character, or a deletion. Anything else begins a new text. */
function goesOn(before: string, { target, nativeEvent }: ChangeEvent<HTMLInputElement>): boolean {
  const { inputType, data } = nativeEvent as InputEvent;
  const isOneMore = data?.length === 1 && target.value.length === before.length + 1;
  return isOneMore || inputType?.startsWith('delete');
}

/**
 * A field whose text applies as it is typed. A refused text changes nothing, so the `500` on the
 * way to a refused `5000` is taken back.
 */
export function DraftField({ value, onType, ...rest }: DraftFieldProps): ReactNode {
  const [draft, setDraft] = useState<Draft>();
  useUntilSettingsChange(draft, () => setDraft(undefined));

  function type(event: ChangeEvent<HTMLInputElement>): void {
    const text = event.target.value;
    const restore = draft && goesOn(draft.text, event) ? draft.restore : checkpointSettings();
    const isValid = onType(text);
    if (!isValid) restore();
    setDraft({ text, isValid, restore });
  }

  /** A refused text stays in sight beside its reason. */
  const settle = (): void => setDraft(draft?.isValid ? undefined : draft);

  return (
    <input
      value={draft?.text ?? value ?? ''}
      aria-invalid={draft?.isValid === false}
      autoComplete="off"
      spellCheck={false}
      onChange={type}
      onBlur={settle}
      onKeyDown={({ key }) => key === 'Enter' && settle()}
      {...rest}
    />
  );
}
