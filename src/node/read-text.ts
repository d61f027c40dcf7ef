import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from '../core/input-error.ts';
import { FILE_LIMIT, LIMITS } from '../core/limits.ts';
import { decodeText } from '../sources/decode-text.ts';

/** Why a file could not be used, as the end of a sentence, without its full stop. */
export function causeOf(error: unknown): string {
  const errno = error instanceof Error && 'errno' in error ? Number(error.errno) : 0;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error).replace(/\.$/, '');
}

/** The text of a file, or of standard input for `-`. */
export async function readText(file: string | undefined): Promise<string> {
  if (file === undefined) throw new InputError('Name a FILE, or - for standard input.');
  const pieces: Buffer[] = [];
  let bytes = 0;
  try {
    const stream: AsyncIterable<Buffer> = file === '-' ? process.stdin : createReadStream(file);
    for await (const piece of stream) {
      bytes += piece.length;
      if (bytes > LIMITS.fileBytes) throw new Error(`it is over the limit of ${FILE_LIMIT}`);
      pieces.push(piece);
    }
    return decodeText(Buffer.concat(pieces));
  } catch (error) {
    throw new InputError(
      `Cannot read ${file === '-' ? 'standard input' : file}: ${causeOf(error)}.`,
    );
  }
}

export async function writeText(file: string, text: string): Promise<void> {
  await writeFile(file, text).catch((error: unknown) => {
    throw new InputError(`Cannot write ${file}: ${causeOf(error)}.`);
  });
}
