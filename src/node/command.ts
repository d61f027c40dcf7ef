export const EXIT = { ok: 0, failed: 1, badInput: 2, unjudged: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface OptionSpec {
  type: 'string' | 'boolean';
  multiple?: boolean;
  /** The word that stands for its value in the help. */
  value?: string;
  help: string;
}

type ValueOf<Spec extends OptionSpec> = Spec['type'] extends 'boolean'
  ? boolean
  : Spec['multiple'] extends true
    ? string[]
    : string;

export type OptionValues<Specs extends Record<string, OptionSpec>> = {
  [Name in keyof Specs]?: ValueOf<Specs[Name]>;
};

export interface Invocation<Specs extends Record<string, OptionSpec>> {
  options: OptionValues<Specs>;
  /** The one argument, if given. `-` is standard input. */
  file: string | undefined;
  /** What follows `--`. */
  program: string[];
}

export interface Command<Specs extends Record<string, OptionSpec> = Record<string, OptionSpec>> {
  options: Specs;
  /** Throws an `InputError` for bad input or usage. */
  run(invocation: Invocation<Specs>): Promise<ExitCode>;
}

export function defineCommand<const Specs extends Record<string, OptionSpec>>(
  command: Command<Specs>,
): Command<Specs> {
  return command;
}
