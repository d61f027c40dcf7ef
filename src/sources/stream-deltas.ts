import type { JsonObject } from '../core/json.ts';
import { applyChange, EMPTY_SNAPSHOT, endsReply, toChange } from '../core/recording/snapshot.ts';
import { checkDelta, withTextKept } from '../core/stream/check-delta.ts';
import type { LineParser, Recorder } from './recorder.ts';
import { timeOf, type Take } from './timing.ts';

/** Reads one `StreamDelta` a line, each with an optional time. A `final` or `error` ends a reply. */
export class StreamDeltaParser implements LineParser {
  readonly #recorder: Recorder;
  #take: Take | undefined;
  #snapshot = EMPTY_SNAPSHOT;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  push(line: JsonObject): void {
    const delta = withTextKept(checkDelta(line), this.#snapshot);
    this.#recorder.stampLine(timeOf(line.at ?? line.ts ?? line.timestamp));
    this.#take ??= this.#recorder.startTake();
    const change = toChange(this.#snapshot, delta);
    this.#recorder.add(this.#take, change);
    this.#snapshot = endsReply(change) ? EMPTY_SNAPSHOT : applyChange(this.#snapshot, change);
    if (endsReply(change)) this.#take = undefined;
  }
}
