import { describe, expect, it } from 'vitest';
import { play, prose, streamed } from '../../sim/testing/scenario.ts';
import { differencesOf } from './differences.ts';

const SCRIPT = streamed(prose(4));

describe('the differences between two runs', () => {
  it("are the settings that changed, less the other platform's", async () => {
    const after = await play(SCRIPT, {
      telegram: { footer: 'Bye' },
      discord: { chunk_size: 500 },
      simulation: { concurrent_replies: 2 },
    });
    expect(differencesOf(await play(SCRIPT), after)).toEqual([
      { section: 'telegram', name: 'footer', before: '""', after: 'Bye' },
      { section: 'simulation', name: 'concurrent_replies', before: '1', after: '2' },
    ]);
  });

  it('put faults and limits into words', async () => {
    const faults = [{ on: 'edit', nth: 2, do: 'flood', seconds: 4 }];
    const after = await play(SCRIPT, {
      simulation: { faults, limits: [{ calls: 9, seconds: 5 }] },
    });
    const words = differencesOf(await play(SCRIPT), after).map((each) => each.after);
    expect(words.toSorted()).toEqual(['9 calls in 5 s', 'flood on edit 2, 4 s']);
  });

  it('name an input whose timing alone differs', async () => {
    const slower = SCRIPT.map(([at, delta]) => [2 * at, delta]);
    const differences = differencesOf(await play(SCRIPT), await play(slower));
    expect(differences.map(({ name }) => name)).toEqual(['input timing']);
  });

  it('name another input and another platform', async () => {
    const after = await play(streamed(prose(5)), { platform: 'discord' });
    const names = differencesOf(await play(SCRIPT), after).map(({ name }) => name);
    expect(names.slice(0, 2)).toEqual(['input', 'platform']);
    expect(names).toContain('chunk_size');
  });
});
