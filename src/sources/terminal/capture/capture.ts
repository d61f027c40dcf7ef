import type { WritePlace } from '../pipeline.ts';
import type { Size } from '../screen/emulator.ts';

export type CaptureEvent = ({ data: string } & WritePlace) | { size: Size };

/** A file's account of what was written to a terminal. */
export interface Capture {
  size: Size;
  events: Iterable<CaptureEvent>;
  /** What was skipped or assumed. Complete once the events have been read. */
  notes: string[];
}
