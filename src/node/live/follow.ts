import { open, stat, type FileHandle } from 'node:fs/promises';
import { sleep } from '../../core/clock.ts';
import { InputError } from '../../core/input-error.ts';
import { FILE_LIMIT, LIMITS } from '../../core/limits.ts';
import { systemClock } from '../../library/system-clock.ts';
import { TextStreamDecoder } from '../../sources/decode-text.ts';
import { TextFeed } from '../../sources/live/text-feed.ts';
import type { Pace } from '../../sources/recorder.ts';
import { causeOf } from '../files.ts';
import type { LiveRun } from './live-run.ts';

/** Polling also works on network and container mounts, where watching does not. */
const POLL_MS = 50;

/** Gives what was added to the file since the last call. Rejects if it is no longer the same file. */
function tail(path: string, file: FileHandle): () => Promise<string> {
  const decoder = new TextStreamDecoder();
  let position = 0;
  return async () => {
    const [held, named] = await Promise.all([file.stat(), stat(path)]);
    if (!held.isFile()) throw new Error('it is not a regular file');
    if (named.ino !== held.ino) throw new Error('another file has taken its place');
    if (held.size < position) throw new Error('it was cut shorter');
    if (held.size > LIMITS.fileBytes) throw new Error(`it is over the limit of ${FILE_LIMIT}`);
    const { buffer, bytesRead } = await file.read({
      buffer: Buffer.alloc(held.size - position),
      position,
    });
    position += bytesRead;
    return decoder.write(buffer.subarray(0, bytesRead));
  };
}

/** Reads what the file holds already. The returned function follows it, until that fails. */
export async function openFollowed(
  run: LiveRun,
  path: string,
  pace: Pace,
): Promise<() => Promise<never>> {
  const refuse = (error: unknown): never => {
    throw new InputError(`Cannot follow ${path}: ${causeOf(error)}.`);
  };
  const file = await open(path).catch(refuse);
  const readMore = tail(path, file);
  const feed = new TextFeed(pace);
  const backlog = await readMore().catch(async (error: unknown) => {
    await file.close();
    return refuse(error);
  });
  feed.write(backlog);
  run.claim((isOpen) => feed.recording(isOpen ? systemClock.now() : undefined));

  return async () => {
    try {
      for (;;) {
        await sleep(systemClock, POLL_MS);
        const text = await readMore().catch(refuse);
        if (text === '') continue;
        feed.write(text, systemClock.now());
        run.changed();
      }
    } finally {
      await file.close();
    }
  };
}
