import { ReplyWriter } from '../core/claude/reply-writer.ts';
import type { StreamFormat, StreamReader } from '../core/claude/stream-formats.ts';
import type { JsonObject } from '../core/json.ts';
import type { LineParser, LineParserClass, Recorder } from './recorder.ts';
import type { Take } from './timing.ts';

/** Reads a file of a stream's items with the reader that the library uses, a reply for each turn. */
class StreamParser implements LineParser {
  readonly #format: StreamFormat;
  readonly #recorder: Recorder;
  #current: { take: Take; reply: ReplyWriter; reader: StreamReader } | undefined;

  constructor(format: StreamFormat, recorder: Recorder) {
    this.#format = format;
    this.#recorder = recorder;
  }

  push(item: JsonObject): void {
    if (!this.#current || (this.#format.openers.includes(item.type) && this.#isOver())) {
      const take = this.#recorder.startTake();
      const reply = new ReplyWriter(this.#recorder.sinkFor(take));
      this.#current = { take, reply, reader: this.#format.read(reply) };
    }
    const { take, reply, reader } = this.#current;
    reader.push(item);
    if (reply.ended) return;
    const change = reader.ending;
    take.ending = change && { change, certain: reader.isOver };
  }

  #isOver(): boolean {
    return this.#current?.reply.ended === true || this.#current?.reader.isOver === true;
  }
}

/** A stream format as a row of the table of input formats. */
export function streamRow(
  format: StreamFormat,
): Pick<StreamFormat, 'label' | 'claims'> & { Parser: LineParserClass } {
  const { label, claims } = format;
  return { label, claims, Parser: StreamParser.bind(undefined, format) };
}
