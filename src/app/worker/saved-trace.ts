import { LOG_FORMAT } from '../../library/explain/log-format.ts';
import { defaultSettings } from '../../library/settings/resolve.ts';
import { overlayFor } from '../state/settings.ts';
import { setUpOf, type Opening } from '../state/work.ts';
import { changeWork, setView, useWork, type Input } from '../state/open-work.ts';
import { withOwnWorker, type Connection } from './connection.ts';
import type { ReadResult } from './engine.ts';

/** Whether the text is worth reading to find out. */
export function mayBeSavedTrace(text: string): boolean {
  return ['"replies"', '"platform"', '"version"'].every((key) => text.includes(key));
}

/** A saved trace has its own times, so the pace that it is read at plays no part. */
export function readSaved(connection: Connection, input: Input): Promise<ReadResult> {
  const source = { ...input, charsPerSecond: defaultSettings().simulation.chars_per_second };
  return connection.call<ReadResult>((engine) => engine.read(source));
}

/** A saved trace opens with its own platform and settings. While they stand, it is shown as saved. */
export async function withSavedSettings(opening: Opening): Promise<Opening> {
  const { origin, input, scenario, view } = opening;
  if (scenario || !mayBeSavedTrace(input.text)) return opening;
  const reading = await withOwnWorker((connection) => readSaved(connection, input));
  if (reading.kind !== 'recording' || !reading.saved) return opening;
  const { platform, settings } = reading.saved;
  const beneath = { origin, overrides: useWork.getState().overrides, ...setUpOf(opening) };
  return {
    ...opening,
    scenario: { settings: overlayFor(settings, beneath) },
    view: { ...view, chats: platform },
  };
}

/** A log that has just been read brings its chat and its pace, for Tune, and shows its explanation. */
export function adoptLog(reading: ReadResult): void {
  const isLog = reading.kind === 'recording' && reading.origin.format === LOG_FORMAT.format;
  if (!isLog || !reading.saved || useWork.getState().scenario) return;
  changeWork({ scenario: { settings: overlayFor(reading.saved.settings) } });
  setView({ workspace: 'replay', pane: 'chat', side: 'inspector', chats: reading.saved.platform });
}
