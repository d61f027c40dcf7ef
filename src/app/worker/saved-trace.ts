import { overlayFor } from '../state/settings.ts';
import { setUpOf, type Opening } from '../state/work.ts';
import { useWork } from '../state/open-work.ts';
import { readAhead } from './follow-work.ts';

/** Whether the text is worth reading to find out. */
export function mayBeSavedTrace(text: string): boolean {
  return ['"replies"', '"platform"', '"version"'].every((key) => text.includes(key));
}

/** A saved trace opens with its own platform and settings. While they stand, it is shown as saved. */
export async function withSavedSettings(opening: Opening): Promise<Opening> {
  const { origin, input, scenario, view } = opening;
  if (scenario || !mayBeSavedTrace(input.text)) return opening;
  const reading = await readAhead(input);
  if (reading.kind !== 'recording' || !reading.saved) return opening;
  const { platform, settings } = reading.saved;
  const beneath = { origin, overrides: useWork.getState().overrides, ...setUpOf(opening) };
  return {
    ...opening,
    scenario: { settings: overlayFor(settings, beneath) },
    view: { ...view, chats: platform },
  };
}
