import { InputError } from '../../core/input-error.ts';
import { shorten } from '../../core/shorten.ts';

// Each gives undefined for an option that was left out, and refuses a bad value by the option's name.

export function numberOption(
  name: string,
  given: string | undefined,
  { least, most }: { least: number; most: number },
): number | undefined {
  if (given === undefined) return undefined;
  const value = Number(given);
  if (value >= least && value <= most) return value;
  throw new InputError(
    `--${name} must be a number from ${least} to ${most}, not ${shorten(given)}.`,
  );
}

export function choiceOption<Choice extends string>(
  name: string,
  given: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (given === undefined) return undefined;
  const choice = choices.find((known) => known === given.toLowerCase());
  if (choice) return choice;
  throw new InputError(`--${name} must be one of ${choices.join(', ')}, not ${shorten(given)}.`);
}
