// Preview has a worker of its own, so that a keystroke never waits for a simulation.
import { shallow } from 'zustand/shallow';
import { LIMITS } from '../../core/limits.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { useFormatted, type Formatted } from '../state/results.ts';
import { showsLive } from '../state/live.ts';
import { changedSettings } from '../state/settings.ts';
import { firstPlatform, useWork, type OpenWork } from '../state/open-work.ts';
import { keptWorker } from './connection.ts';
import { newestOnly } from './newest-only.ts';

const callWorker = keptWorker();

async function format(work: OpenWork, signal: AbortSignal): Promise<Formatted | undefined> {
  const { input, view } = work;
  const { text, readAs } = input;
  const settings = changedSettings(work);
  // The naive bot has a formatter of its own, which only its run shows.
  const isOurs = resolveSettings(settings).simulation.bot !== 'naive';
  if (view.workspace !== 'preview' || !isOurs || showsLive(work)) return undefined;
  if (text.length > LIMITS.replyLength) return undefined;
  const platform = firstPlatform(view.chats);
  const messages = await callWorker(signal, (engine) =>
    engine.format({ text, readAs }, platform, settings),
  );
  return messages && { text, platform, messages };
}

async function refresh(signal: AbortSignal): Promise<void> {
  try {
    useFormatted.setState({ formatted: await format(useWork.getState(), signal) });
  } catch {
    if (signal.aborted) return;
    // Preview then shows the simulation's messages, and that reports what is wrong.
    useFormatted.setState({ formatted: undefined });
  }
}

function basisOf({ input, settings, overrides, scenario, view }: OpenWork): unknown[] {
  return [input, settings, overrides, scenario, view.chats, view.workspace];
}

export function followPreview(): void {
  const { request } = newestOnly(refresh);
  useWork.subscribe((now, before) => shallow(basisOf(now), basisOf(before)) || request());
  request();
}
