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

  it('name another input and another platform', async () => {
    const after = await play(streamed(prose(5)), { platform: 'discord' });
    const names = differencesOf(await play(SCRIPT), after).map(({ name }) => name);
    expect(names.slice(0, 3)).toEqual(['input', 'platform', 'chunk_size']);
  });
});
