import type { Recording } from '../../core/recording/recording.ts';
import { maskSecrets } from '../../core/secrets/find.ts';
import { mapTexts } from '../../core/secrets/known.ts';
import type { HiddenKind } from '../../core/secrets/recording.ts';
import { LOG_FORMAT } from '../../library/explain/log-format.ts';
import { audienceOf } from '../../sim/trace/mask-trace.ts';
import { inputName } from '../export/names.ts';
import { runAsFile, runSoFar } from '../live/feed.ts';
import { showsLive, useLive } from '../state/live.ts';
import { useReading, useRuns } from '../state/results.ts';
import { resolvedSettings } from '../state/settings.ts';
import { platformsOf, useWork, type Input, type OpenWork } from '../state/open-work.ts';
import { withOwnWorker } from '../worker/connection.ts';
import { workerInputOf } from '../worker/follow-work.ts';
import { addressOf } from './address.ts';
import { packLink } from './link.ts';
import { outgoingFile, outgoingText, outgoingTrace, type Outgoing } from './mask-input.ts';
import { savedWork, type SavedWork } from './work.ts';

export interface Share extends Omit<Outgoing<unknown>, 'value'> {
  work: SavedWork;
  /** Absent where the work is too long for one. */
  link?: string;
  /** Where whoever opens it will not see what the user sees, a sentence each. */
  remarks: string[];
}

function readAgain(work: OpenWork): Promise<Recording | undefined> {
  return withOwnWorker((connection) =>
    connection.call(async (engine) => {
      await engine.read(workerInputOf(work));
      return engine.recording();
    }),
  );
}

async function outgoingInput(
  work: OpenWork,
  included: readonly HiddenKind[],
): Promise<Outgoing<Input> & { isReplaced?: boolean }> {
  const isLive = showsLive(work);
  // A live run's input trails it by the reply that is still coming.
  const input: Input = isLive ? runAsFile() : work.input;
  if (input.sample) return { value: input, isMasked: false, hidden: [] };
  const asInput = (outgoing: Outgoing<string>): Outgoing<Input> => ({
    ...outgoing,
    value: { ...input, text: outgoing.value },
  });

  const { text, reading } = useReading.getState();
  const known = !isLive && text === input.text ? reading : undefined;
  if (known?.kind === 'payload') return asInput(outgoingText(input.text));
  const format = known?.kind === 'recording' ? known.origin.format : undefined;
  if (format === LOG_FORMAT.format) return asInput(outgoingText(input.text));
  const [run] = useRuns.getState().simulated;
  // A trace's calls may be a real bot's, which its replies alone would not bring back.
  if (format === 'trace' && run?.trace.origin.format === 'trace') {
    const outgoing = outgoingTrace(run.trace, included);
    return asInput({ ...outgoing, value: JSON.stringify(outgoing.value) });
  }

  const settings = resolvedSettings(work);
  const audience = audienceOf(settings, platformsOf(work.view.chats));
  if (format === 'markdown') return asInput(outgoingText(input.text, audience, included));
  const recording = isLive ? runSoFar() : await readAgain(work);
  if (!isLive && recording?.origin.format === 'markdown') {
    return asInput(outgoingText(input.text, audience, included));
  }
  const file = outgoingFile(input.text, recording, audience, included);
  if (!file.isReplaced) return asInput(file);
  return { ...file, value: { name: `${inputName().stem}.recording.json`, text: file.value } };
}

/**
 * `included` are the kinds of hidden text that the user has ticked in. Rejects, with the cause,
 * rather than let a key through.
 */
export async function prepareShare(included: readonly HiddenKind[] = []): Promise<Share> {
  const open = useWork.getState();
  const { pinned, watched } = useRuns.getState();
  const { value: input, isMasked, hidden, isReplaced } = await outgoingInput(open, included);
  const saved = savedWork({ ...open, input, view: { ...open.view, theme: undefined } });
  const work = mapTexts(saved, maskSecrets, ['text']);
  const packed = packLink(work);
  const remarks = [
    isReplaced &&
      'Only the prompts, the replies and their times are shared, not the file that they came from.',
    showsLive(open) &&
      useLive.getState().recording?.openUntil !== undefined &&
      'The reply is still coming, and will break off where it now stands. Share again when it has ended.',
    pinned && 'The pinned run is left out. An exported replay has it.',
    watched && "Your bot's chat is left out. An exported replay has it.",
  ].filter((each) => typeof each === 'string');
  return { work, link: packed && addressOf(packed), remarks, isMasked, hidden };
}
