import type { ComponentProps, ReactNode } from 'react';

interface SelectProps<Value> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  options: readonly Value[];
  value: Value;
  labelOf?: (value: Value) => string;
  onChange: (value: Value) => void;
}

/** A native select whose values keep their type. */
export function Select<Value extends string>({
  options,
  labelOf = String,
  onChange,
  ...rest
}: SelectProps<Value>): ReactNode {
  return (
    <select
      onChange={({ target }) => onChange(options[target.selectedIndex] ?? rest.value)}
      {...rest}
    >
      {options.map((option) => (
        <option key={option} value={option}>
          {labelOf(option)}
        </option>
      ))}
    </select>
  );
}
