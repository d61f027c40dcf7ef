import type { Recording } from '../../core/recording/recording.ts';
import { simulate } from '../simulate.ts';
import { outcomeOf } from './outcome.ts';
import type { Measure } from './trials.ts';

/** Plays on this thread, one run after another, so that only one trace is held at a time. */
export function measureHere(recording: Recording): Measure {
  let previous: Promise<unknown> = Promise.resolve();
  return (platform, settings) => {
    const outcome = previous
      .then(() => simulate(recording, { platform, settings }))
      .then(outcomeOf);
    previous = outcome;
    return outcome;
  };
}
