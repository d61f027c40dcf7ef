import { createReadStream } from 'node:fs';
import { access, constants, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from '../core/input-error.ts';
import { FILE_LIMIT, LIMITS } from '../core/limits.ts';
import { decodeText } from '../sources/decode-text.ts';

/** Why a file could not be used, as the end of a sentence, without its full stop. */
export function causeOf(error: unknown): string {
  const errno = error instanceof Error && 'errno' in error ? Number(error.errno) : 0;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error).replace(/\.$/, '');
}

/** All of a stream, or undefined as soon as it proves to be longer. */
export async function readAtMost(
  mostBytes: number,
  stream: AsyncIterable<Uint8Array>,
): Promise<Buffer | undefined> {
  const pieces: Uint8Array[] = [];
  let bytes = 0;
  for await (const piece of stream) {
    bytes += piece.length;
    if (bytes > mostBytes) return undefined;
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

/** The text of a file, or of standard input for `-`. */
export async function readText(file: string | undefined): Promise<string> {
  if (file === undefined) throw new InputError('Name a FILE to read, or - for standard input.');
  try {
    const stream = file === '-' ? process.stdin : createReadStream(file);
    const bytes = await readAtMost(LIMITS.fileBytes, stream);
    if (!bytes) throw new Error(`it is over the limit of ${FILE_LIMIT}`);
    return decodeText(bytes);
  } catch (error) {
    throw new InputError(
      `Cannot read ${file === '-' ? 'standard input' : file}: ${causeOf(error)}.`,
    );
  }
}

function refuseToWrite(file: string, error: unknown): never {
  throw new InputError(`Cannot write ${file}: ${causeOf(error)}.`);
}

/** A bot runs for minutes, so a report's folder is checked before it starts. */
export async function checkWritable(...files: (string | undefined)[]): Promise<void> {
  for (const file of files.filter((each) => each !== undefined)) {
    await access(dirname(file), constants.W_OK).catch((error) => refuseToWrite(file, error));
  }
}

export async function writeText(file: string, text: string): Promise<void> {
  await writeFile(file, text).catch((error) => refuseToWrite(file, error));
}
