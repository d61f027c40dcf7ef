import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import type { Size } from '../../sources/terminal/screen/emulator.ts';

const USUAL_SIZE: Size = { columns: 80, rows: 24 };
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

const ENTER_ALTERNATE_SCREEN = '\x1b[?1049h';
const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';
/** Modes that a program which dies leaves on. Setting them again does no harm. */
const USUAL_MODES = [
  '\x1b[0m', // colours
  '\x1b[?25h', // the cursor
  '\x1b[?1;1000;1002;1003;1004;1006;2004;2026l', // cursor keys, mouse, focus, paste, held drawing
  '\x1b[<u\x1b[>4m', // the kitty and xterm ways of reporting keys
].join('');

export function ownSize(): Size {
  const { columns, rows } = process.stdout;
  return columns > 0 && rows > 0 ? { columns, rows } : USUAL_SIZE;
}

interface Guest {
  type(keys: string): void;
  resize(size: Size): void;
}

interface Loan {
  show(output: string): void;
  /** Puts the terminal back as it was. That also happens if this process ends first. */
  takeBack(): void;
}

function exitBy(signal: NodeJS.Signals): void {
  process.exit(128 + constants.signals[signal]);
}

function passEverythingThrough(): void {
  process.stdin.setRawMode(true);
  // Node's raw mode still turns a line feed into a new line. Leaving raw mode undoes this too.
  spawnSync('stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
}

/** Lends the user's terminal to a program: every key, Ctrl+C too, goes to it. */
export function lendTerminal(guest: Guest): Loan {
  const { stdin, stdout } = process;
  const type = (keys: string): void => guest.type(keys);
  const resize = (): void => guest.resize(ownSize());
  let isOnAlternateScreen = false;
  let recent = '';

  function show(output: string): void {
    stdout.write(output);
    recent = recent.slice(-ENTER_ALTERNATE_SCREEN.length) + output;
    const order =
      recent.lastIndexOf(ENTER_ALTERNATE_SCREEN) - recent.lastIndexOf(LEAVE_ALTERNATE_SCREEN);
    if (order !== 0) isOnAlternateScreen = order > 0;
  }

  function takeBack(): void {
    process.off('exit', takeBack);
    for (const signal of ENDING_SIGNALS) process.off(signal, exitBy);
    stdout.off('resize', resize);
    stdin.off('data', type).pause();
    if (stdin.isTTY) stdin.setRawMode(false);
    // Leaving a screen that was not entered would move the cursor.
    if (stdout.isTTY)
      stdout.write(`${isOnAlternateScreen ? LEAVE_ALTERNATE_SCREEN : ''}${USUAL_MODES}`);
  }

  process.on('exit', takeBack);
  for (const signal of ENDING_SIGNALS) process.on(signal, exitBy);
  if (stdin.isTTY) passEverythingThrough();
  stdin.setEncoding('utf8').on('data', type);
  stdout.on('resize', resize);
  return { show, takeBack };
}
