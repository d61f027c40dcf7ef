import { runAsFile } from '../live/feed.ts';
import { contentOf } from '../state/linked.ts';
import { liveInputs, useLive } from '../state/live.ts';
import { useRuns } from '../state/runs.ts';
import { useWorkspace } from '../state/workspace.ts';
import { addressOf } from './address.ts';
import { packLink } from './link.ts';
import { maskSecrets } from './mask-secrets.ts';
import { savedWork, type SavedWork } from './work.ts';

interface Share {
  work: SavedWork;
  /** Absent where the work is too long for one. */
  link?: string;
  /** Where whoever opens it will not see what the user sees, a sentence each. */
  remarks: string[];
}

/** A stream holds its text in pieces, and no pattern finds a secret that lies across them. */
function mayHoldSplitSecret(): boolean {
  const trace = useRuns.getState().simulated[0]?.trace;
  if (!trace || trace.origin.format === 'markdown') return false;
  return trace.replies.map(contentOf).some((content) => maskSecrets(content) !== content);
}

export function prepareShare(): Share {
  const workspace = useWorkspace.getState();
  const { pinned, watched } = useRuns.getState();
  const isLive = liveInputs.has(workspace.input);
  // A live run's input trails it by the reply that is still coming.
  const { input, view, ...rest } = savedWork(
    isLive ? { ...workspace, input: runAsFile() } : workspace,
  );
  const text = input.text && maskSecrets(input.text);
  const work = { ...rest, view: { ...view, theme: undefined }, input: { ...input, text } };
  const packed = packLink(work);
  const remarks = [
    text !== input.text && 'What looked like a key or a token in the input is masked.',
    mayHoldSplitSecret() &&
      'A reply holds what looks like a key or a token. Where it was streamed in pieces, it is not masked.',
    isLive &&
      useLive.getState().recording?.openUntil !== undefined &&
      'The reply is still coming, and will break off where it now stands. Share again when it has ended.',
    pinned && 'The pinned run is left out. An exported replay has it.',
    watched && "Your bot's chat is left out. An exported replay has it.",
  ].filter((remark) => typeof remark === 'string');
  return { work, link: packed && addressOf(packed), remarks };
}
