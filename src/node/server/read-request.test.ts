import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../core/input-error.ts';
import { readRequest } from './read-request.ts';

const JSON_TYPE = 'application/json';
const FORM_TYPE = 'application/x-www-form-urlencoded';

async function bodyOf(sent, type) {
  const request = Object.assign(Readable.from([Buffer.from(sent)]), {
    url: '/',
    headers: { 'content-type': type },
  });
  return (await readRequest(request, 1)).body;
}

async function multipartOf(text) {
  const form = new FormData();
  form.set('text', text);
  const response = new Response(form);
  return [await response.text(), response.headers.get('content-type')];
}

test('any text arrives the same as JSON, as a form and as a multipart form', async () => {
  const texts = fc.string({ unit: 'grapheme', minLength: 1 });
  const property = fc.asyncProperty(texts, async (text) => {
    const json = JSON.stringify({ text }, null, 2);
    for (const [sent, type] of [
      [json, JSON_TYPE],
      [`\uFEFF${json.replaceAll('\n', '\r\n')}`, JSON_TYPE],
      [String(new URLSearchParams({ text })), FORM_TYPE],
      await multipartOf(text),
    ]) {
      expect(await bodyOf(sent, type)).toEqual({ text });
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a damaged body is read or refused, and never left waiting', async () => {
  const part = '--b\r\nContent-Disposition: form-data; name="a"';
  const pieces = fc.constantFrom(
    part,
    '; filename="f"',
    '\r\n',
    '\r\n\r\n',
    '--b',
    '--b--',
    ...'{}[]":a=&%'.split(''),
  );
  const types = fc.constantFrom(
    JSON_TYPE,
    FORM_TYPE,
    'multipart/form-data; boundary=b',
    'multipart/form-data',
  );
  const property = fc.asyncProperty(
    fc.array(pieces, { maxLength: 12 }),
    types,
    async (sent, type) => {
      const outcome = await bodyOf(sent.join(''), type).then(
        () => 'read',
        (error) => (error instanceof InputError ? 'refused' : error),
      );
      expect(['read', 'refused']).toContain(outcome);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
