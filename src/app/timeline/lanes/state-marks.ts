import type { Phase } from '../../../core/stream/events.ts';
import type { Trace } from '../../../sim/trace/trace.ts';
import type { Look, Mark } from './mark.ts';

const STATES: Record<Exclude<Phase, 'idle'>, { look: Look; why: string }> = {
  thinking: { look: 'waiting', why: 'The bot has no text to show yet.' },
  streaming: { look: 'streaming', why: 'Text is arriving, and the bot shows it as it may.' },
  finalizing: { look: 'finalizing', why: 'The model has ended, and the bot completes the chat.' },
};

export function stateMarks({ phases, durationMs }: Trace): Mark[] {
  const marks: Mark[] = [];
  const latest = new Map<number, Mark>();
  for (const { at, reply, phase } of phases) {
    const previous = latest.get(reply);
    if (previous) previous.endMs = at;
    latest.delete(reply);
    if (phase === 'idle') continue;
    const mark: Mark = {
      ...STATES[phase],
      startMs: at,
      endMs: durationMs,
      title: `State: ${phase}`,
      label: phase,
      reply,
      target: { kind: 'reply', index: reply },
      isPart: true,
    };
    latest.set(reply, mark);
    marks.push(mark);
  }
  return marks;
}
