import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { closest, distance } from 'fastest-levenshtein';
import { InputError, messageOf } from '../core/input-error.ts';
import { shorten, wrap } from '../core/text.ts';
import { EXIT, type Command, type ExitCode, type OptionSpec } from './command.ts';
import { COMMANDS, SERVE, type CommandEntry } from './commands/table.ts';
import { columns, print, warn } from './output/print.ts';
import { version } from './version.ts';

const BUILT_IN_OPTIONS = {
  help: { type: 'boolean', short: 'h', help: 'Print this help' },
  version: { type: 'boolean', short: 'v', help: 'Print the version' },
} as const;

const HELP_WIDTH = 100;
/** The room that the longest option and its margins leave. */
const OPTION_HELP_WIDTH = HELP_WIDTH - 27;

function helpFor(entry: CommandEntry, command: Command): string {
  const entries = entry === SERVE ? [SERVE, ...COMMANDS.values()] : [entry];
  const options = Object.entries<OptionSpec>({ ...command.options, ...BUILT_IN_OPTIONS }).map(
    ([name, { value = '', help }]) =>
      [`--${name} ${value}`, wrap(help, OPTION_HELP_WIDTH).join('\n')] as const,
  );
  const [input] = /FILE|LOG/.exec(entry.usage) ?? [];
  const notes = [
    ...(input ? [`${input} may be - for standard input.`] : []),
    ...(entry.notes ?? []),
  ];
  const exits = { [EXIT.badInput]: 'The input or the usage is wrong.', ...entry.exits };
  return [
    'Usage:',
    columns(entries.map(({ usage, summary }) => [`streamscope ${usage}`, summary])),
    '\nOptions:',
    columns(options),
    '',
    ...notes.flatMap((note) => wrap(note, HELP_WIDTH)),
    '\nExit status:',
    columns(Object.entries(exits)),
  ].join('\n');
}

function meantFor(word: string, known: string[]): string | undefined {
  const nearest = closest(word, known);
  return distance(word, nearest) <= 2 ? nearest : undefined;
}

function parse(args: string[], command: Command): ReturnType<typeof parseArgs> {
  const options = { ...command.options, ...BUILT_IN_OPTIONS };
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const [firstSentence = ''] = messageOf(error).split(/\.\s/);
    const [, unknown] = /^Unknown option '--(.+)'/.exec(firstSentence) ?? [];
    const meant = unknown && meantFor(unknown, Object.keys(options));
    // A value that starts with a dash, as a group's id does, is taken for another option.
    const [, dashed] = /^Option '(--\S+)' argument is ambiguous/.exec(firstSentence) ?? [];
    if (dashed) {
      throw new InputError(
        `${dashed} needs a value. If that starts with a dash, write ${dashed}=VALUE.`,
      );
    }
    const advice = meant ? `Did you mean --${meant}?` : 'See --help.';
    throw new InputError(`${shorten(firstSentence, 200)}. ${advice}`);
  }
}

function rejectMisspeltCommand(word: string): void {
  const meant = meantFor(word, [...COMMANDS.keys()]);
  if (meant && /^[a-z]+$/i.test(word) && !existsSync(word)) {
    throw new InputError(`There is no command or file ${word}. Did you mean ${meant}?`);
  }
}

async function runCommand(argv: string[]): Promise<ExitCode> {
  const [name = ''] = argv;
  if (name === 'help' && !existsSync(name)) return runCommand([...argv.slice(1, 2), '--help']);
  const entry = COMMANDS.get(name) ?? SERVE;
  if (entry === SERVE) rejectMisspeltCommand(name);
  const { command } = await entry.load();

  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const { values, positionals } = parse(argv.slice(entry === SERVE ? 0 : 1, dashes), command);
  if (values.help || values.version) {
    print(values.help ? helpFor(entry, command) : version());
    return EXIT.ok;
  }
  const program = argv.slice(dashes + 1);
  const takesProgram = entry.usage.includes('-- ');
  const [file, second] = positionals;
  const surplus = second ?? (takesProgram ? undefined : program[0]);
  if (surplus !== undefined) {
    // A command's name may stand after the options, where it is taken for the FILE.
    const { usage } = entry === SERVE ? (COMMANDS.get(file ?? '') ?? SERVE) : entry;
    throw new InputError(`Did not expect ${shorten(surplus)}. Usage: streamscope ${usage}`);
  }
  const options = values as Parameters<Command['run']>[0]['options'];
  return command.run({ options, file, program });
}

export async function run(argv: string[]): Promise<ExitCode> {
  try {
    return await runCommand(argv);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(error.message);
    return EXIT.badInput;
  }
}
