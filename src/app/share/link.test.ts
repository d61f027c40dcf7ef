import { readFileSync } from 'node:fs';
import { constants, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../core/limits.ts';
import { mergeSettings, resolveSettings } from '../../library/settings/resolve.ts';
import { packLink, unpackLink } from './link.ts';
import { readSharedWork, readWork } from './read-work.ts';

const fixture = (name) => readFileSync(`fixtures/formats/${name}`, 'utf8');
const linkIn = (name) => fixture(name).trim().replace('#share=', '');
const first = JSON.parse(fixture('share-1.streamscope.json'));
const second = JSON.parse(fixture('share-2.streamscope.json'));
const work = JSON.parse(fixture('share-3.streamscope.json'));
const link = linkIn('link-3.txt');
const linkOf = (bytes) => `1.${bytes.toString('base64url')}`;

test('a link and a share file of versions 2 and 3 open whole', () => {
  expect([readSharedWork(work), unpackLink(link)]).toEqual([work, work]);
  expect([readSharedWork(second), unpackLink(linkIn('link-2.txt'))]).toEqual([work, work]);
});

test.each([
  [{ telegram: { chat: 'group' } }, { pace: 'fixed', edit_rate_limit: 0.3 }],
  [{ simulation: { latency_ms: 0 } }, { calls_per_second: 0 }],
])('version 2 with %j keeps the pace that it had', (settings, kept) => {
  const opened = (saved) => resolveSettings(readSharedWork({ ...saved, settings }).settings);
  expect(opened(second).telegram).toMatchObject(kept);
  expect(opened(work).telegram).not.toMatchObject(kept);
});

test('a link and a share file of version 1 open whole, with the defaults of their day', () => {
  // The preset names them for Discord.
  const telegram = { show_thinking: true, tool_output: 'full' };
  const migrated = { ...work, settings: { ...work.settings, telegram } };
  expect(readSharedWork(first)).toEqual(migrated);
  expect(unpackLink(linkIn('link-1.txt'))).toEqual(migrated);
});

test.each([
  [{}, undefined, [true, 'full', 10]],
  [{ preset: 'edit-in-place' }, undefined, [false, 'full', 10]],
  [{}, { sample: 'edit-in-place', settings: { preset: 'edit-in-place' } }, [false, 'full', 10]],
  [
    { telegram: { tool_output: 'off' } },
    { settings: { discord: { max_chunks: 0 } } },
    [true, 'off', 0],
  ],
])('version 1 with %j under %j shows what it showed', (settings, scenario, shown) => {
  const opened = readSharedWork({ ...first, settings, scenario });
  const { telegram, discord } = resolveSettings(
    mergeSettings(opened.settings, opened.scenario?.settings ?? {}),
  );
  expect([telegram.show_thinking, telegram.tool_output, discord.max_chunks]).toEqual(shown);
});

test('stored work of version 1 keeps only what the user chose', () => {
  expect(readWork(first).settings).toEqual(first.settings);
});

test('any text comes back from a link unchanged', () => {
  const anyUnit = fc.nat(0xffff).map((unit) => String.fromCharCode(unit));
  fc.assert(
    fc.property(fc.string({ unit: anyUnit, size: 'large' }), (text) => {
      const shared = { ...work, input: { text } };
      expect(unpackLink(packLink(shared))).toEqual(shared);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a link that is cut anywhere says so', () => {
  for (let length = 0; length < link.length; length++) {
    expect(() => unpackLink(link.slice(0, length)), `at ${length}`).toThrow('damaged or cut short');
  }
});

test('a wrong letter never opens as other work', () => {
  // The first and last letters hold bits that mean nothing, and in other links some more do.
  const link = linkIn('link-2.txt');
  for (let at = 5; at < link.length - 7; at++) {
    const changed = link.slice(0, at) + (link[at] === 'A' ? 'z' : 'A') + link.slice(at + 1);
    expect(() => unpackLink(changed), `at ${at}`).toThrow('damaged');
  }
});

test('punctuation after a link does no harm', () => {
  expect(unpackLink(`${link}).`)).toEqual(work);
});

test('a link that unpacks past the limit is refused before its end is read', () => {
  const zeros = Buffer.alloc(LIMITS.fileBytes * 1.2);
  // It has no end, so reading it all would find it damaged instead.
  const endless = deflateSync(zeros, { finishFlush: constants.Z_SYNC_FLUSH });
  expect(() => unpackLink(linkOf(endless))).toThrow('over the limit of 50 MB');
});

test('what does not compress to a link is left for a file', () => {
  const text = fc.sample(fc.uuid(), { seed: 1, numRuns: 1000 }).join('\n');
  expect(packLink({ ...work, input: { text } })).toBeUndefined();
});

test('a later version is named', () => {
  expect(() => unpackLink('4.anything')).toThrow('as version 4');
  expect(() => readWork({ version: 4, shape: 'unknown' })).toThrow('as version 4');
});

test.each([
  ['input is missing or wrong', { input: {} }],
  ['input.text is missing or wrong', { input: { text: 7 } }],
  ['playhead is missing or wrong', { playhead: -1 }],
  ['discord.chunk_size must be', { settings: { discord: { chunk_size: 1 } } }],
  ['Unknown setting colour', { scenario: { settings: { colour: 'red' } } }],
])('what comes in is checked: %s', (cause, damage) => {
  expect(() => unpackLink(linkOf(deflateSync(JSON.stringify({ ...work, ...damage }))))).toThrow(
    cause,
  );
});

test('an unknown view gives way to the first', () => {
  expect(readWork({ ...work, view: { ...work.view, side: 'new' } }).view.side).toBe('settings');
});
