import * as v from 'valibot';
import { PLATFORMS } from '../../platforms/index.ts';
import type { View } from './open-work.ts';

/** A view that this version does not have is no reason to refuse the work. */
function oneOf<const Options extends readonly [string, ...string[]]>(
  options: Options,
): v.GenericSchema<unknown, Options[number]> {
  return v.fallback(v.picklist(options), () => options[0]);
}

export const VIEW: v.GenericSchema<unknown, View> = v.pipe(
  v.looseObject({}),
  // In version 1, Tune was a side pane.
  v.transform((view) => (view.side === 'tune' ? { ...view, workspace: 'tune' } : view)),
  v.object({
    workspace: oneOf(['replay', 'preview', 'tune']),
    chats: oneOf([...PLATFORMS, 'both']),
    input: oneOf(['source', 'reply', 'terminal']),
    source: v.optional(oneOf(['input', 'replies'])),
    side: oneOf(['settings', 'inspector']),
    pane: oneOf(['chat', 'input', 'side', 'payload', 'plots']),
    width: oneOf(['phone', 'desktop']),
    theme: v.optional(v.picklist(['light', 'dark'])),
  }),
);
