import { LOG_FORMAT } from '../../library/explain/log-format.ts';
import { useLive, useShowsLive } from '../state/live.ts';
import { useReading } from '../state/results.ts';
import { useWork, type View } from '../state/open-work.ts';

const TERMINAL_FORMATS = ['asciicast', 'ansi-log', 'copied-screen'] as const;
const VIEWS: { value: View['input']; label: string; title: string }[] = [
  { value: 'terminal', label: 'Terminal', title: 'The screen at the playhead' },
  {
    value: 'reply',
    label: 'Reply',
    title: "The reply's text, with its cuts. Editing it makes it the input.",
  },
  { value: 'source', label: 'Source', title: 'The input as it was given' },
];

export type TerminalFormat = (typeof TERMINAL_FORMATS)[number];

interface InputView {
  /** Those that this input has. */
  views: typeof VIEWS;
  view: View['input'];
  /** Present while the terminal is on show. */
  terminal?: TerminalFormat;
  /** Whether the text box holds the reply, rather than the source. */
  showsReply: boolean;
}

export function useInputView(): InputView {
  const wanted = useWork(({ view }) => view.input);
  const isPreview = useWork(({ view }) => view.workspace === 'preview');
  const isFile = useWork(({ input }) => input.name !== undefined);
  const readFormat = useReading(({ reading }) =>
    // A log holds no reply, so it has only its source, as Markdown has.
    reading.kind === 'recording' && reading.origin.format !== LOG_FORMAT.format
      ? reading.origin.format
      : 'markdown',
  );
  const showsLive = useShowsLive();
  const isLiveTerminal = useLive(({ cast }) => showsLive && cast !== '');
  const format = isLiveTerminal ? 'asciicast' : readFormat;
  // Preview needs the room for the Markdown.
  const terminal = TERMINAL_FORMATS.find((id) => id === format && !isPreview);
  const views = VIEWS.filter(({ value }) =>
    value === 'terminal' ? terminal : showsLive ? value === 'reply' : format !== 'markdown',
  );
  // What was pasted stays in the box as it was pasted.
  const usual = showsLive || (isFile && format !== 'markdown') ? 'reply' : 'source';
  const view = views.some(({ value }) => value === wanted) ? wanted : usual;
  return view === 'terminal'
    ? { views, view, terminal, showsReply: usual === 'reply' }
    : { views, view, showsReply: view === 'reply' };
}
