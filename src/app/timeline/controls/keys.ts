import { currentPlayhead, seek, stepSpeed, togglePlaying } from '../../state/playback.ts';
import { currentDurationMs } from '../../state/results.ts';
import { stepToEvent, stepToLandmark } from '../chosen.ts';
import type { Direction } from '../lanes/find.ts';
import { fit, panBy, zoomBy } from '../view-state.ts';

const JUMP_MS = 5000;
export const ZOOM_STEP = 1.6;
const PAN_STEP = 0.2;

export interface Shortcut {
  /** As printed on a US keyboard. */
  keys: string[];
  /** The physical keys: `KeyboardEvent.code`. */
  codes: string[];
  shift?: boolean;
  does: string;
  /** `index` says which of `codes` it was. */
  run(index: number): void;
}

function backOrForward(move: (direction: Direction) => void): Shortcut['run'] {
  return (index) => move(index === 0 ? -1 : 1);
}

export const SHORTCUTS: readonly Shortcut[] = [
  { keys: ['Space'], codes: ['Space'], does: 'Play or pause', run: togglePlaying },
  {
    keys: ['←', '→'],
    codes: ['ArrowLeft', 'ArrowRight'],
    does: 'Back or forward 5 s',
    run: backOrForward((sign) => seek(currentPlayhead() + sign * JUMP_MS)),
  },
  {
    keys: ['Shift ←', 'Shift →'],
    codes: ['ArrowLeft', 'ArrowRight'],
    shift: true,
    does: 'Back or forward 10%',
    run: backOrForward((sign) => seek(currentPlayhead() + (sign * currentDurationMs()) / 10)),
  },
  {
    keys: [',', '.'],
    codes: ['Comma', 'Period'],
    does: 'Previous or next event',
    run: backOrForward(stepToEvent),
  },
  {
    keys: ['[', ']'],
    codes: ['BracketLeft', 'BracketRight'],
    does: 'Previous or next split, 429 or fault',
    run: backOrForward(stepToLandmark),
  },
  {
    keys: ['0 to 9'],
    codes: Array.from({ length: 10 }, (_, digit) => `Digit${digit}`),
    does: 'Go to 0% to 90%',
    run: (digit) => seek((currentDurationMs() * digit) / 10),
  },
  {
    keys: ['<', '>'],
    codes: ['Comma', 'Period'],
    shift: true,
    does: 'Slower or faster',
    run: backOrForward(stepSpeed),
  },
  {
    keys: ['S', 'W'],
    codes: ['KeyS', 'KeyW'],
    does: 'Zoom out or in',
    run: backOrForward((sign) => zoomBy(ZOOM_STEP ** sign)),
  },
  {
    keys: ['A', 'D'],
    codes: ['KeyA', 'KeyD'],
    does: 'Pan left or right',
    run: backOrForward((sign) => panBy(sign * PAN_STEP)),
  },
  { keys: ['F'], codes: ['KeyF'], does: 'Fit the whole run', run: fit },
];

/** Where every key is the element's own. */
const TAKES_ALL = `textarea, select, [contenteditable], dialog, [popover], [role="textbox"],
  input:not([type="range"], [type="radio"], [type="checkbox"])`;
const TAKES_ARROWS = 'input, [role="slider"], [role="separator"], [role="tab"]';
const TAKES_SPACE = 'button, summary, [type="radio"], [type="checkbox"], [role="button"]';

function belongsToTarget({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest(TAKES_ALL)) return true;
  if (code === 'Space') return target.matches(TAKES_SPACE);
  // Arrows also scroll a wide block of code.
  const scrollsSideways = target !== document.body && target.scrollWidth > target.clientWidth;
  return code.startsWith('Arrow') && (scrollsSideways || target.matches(TAKES_ARROWS));
}

/** Listens to the whole page, until the returned function is called. */
export function bindShortcuts(showHelp: () => void): () => void {
  function onKeyDown(event: KeyboardEvent): void {
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (event.defaultPrevented || isChord || belongsToTarget(event)) return;
    const shortcut = SHORTCUTS.find(
      ({ codes, shift = false }) => shift === event.shiftKey && codes.includes(event.code),
    );
    // Help goes by its character, wherever a layout puts it.
    if (event.key === '?') showHelp();
    else if (shortcut) shortcut.run(shortcut.codes.indexOf(event.code));
    else return;
    event.preventDefault();
  }
  document.addEventListener('keydown', onKeyDown);
  return () => document.removeEventListener('keydown', onKeyDown);
}
