import { expect, test } from 'vitest';
import { checkRun, compareWithFormatter, drawRun } from './testing/random-run.ts';
import { play, prose, streamed } from './testing/scenario.ts';
import { checkSourceFault } from './testing/source-faults.ts';

test.each(['full', 'short'])(
  "150 %s random runs end in the formatter's messages",
  async (scale) => {
    for (let seed = 1; seed <= 150; seed++) {
      expect((await checkRun(drawRun(seed, scale))).failure, `seed ${seed}`).toBeUndefined();
    }
  },
);

test('60 of them keep their text when the source or a hook misbehaves too', async () => {
  for (let seed = 1; seed <= 60; seed++) {
    expect(await checkSourceFault(seed), `seed ${seed}`).toBeUndefined();
  }
});

test('a message that is lost, doubled or plain without cause differs from the formatter', async () => {
  const trace = await play(streamed(`**Bold** ${prose(12)}`), { telegram: { chunk_size: 200 } });
  const differencesWith = (messages) => compareWithFormatter({ ...trace, messages }).differences;
  const [first, ...rest] = trace.messages;
  expect(differencesWith(trace.messages)).toEqual([]);
  expect(differencesWith(trace.messages.slice(0, -1))).toHaveLength(1);
  expect(differencesWith([...trace.messages, first])).toHaveLength(1);
  expect(differencesWith([{ ...first, payload: first.text }, ...rest])).toHaveLength(1);
});

test('a run that does lose text prints the command that replays it', async () => {
  const settings = { simulation: { bot: 'naive' } };
  const { failure } = await checkRun({
    input: { file: 'public/samples/review.md' },
    platform: 'discord',
    settings,
  });
  expect(failure).toContain(
    `npx streamscope simulate public/samples/review.md --platform discord --set 'simulation={"bot":"naive"}'`,
  );
});

test('a reply that breaks off inside the code of a tool call raises no false alarm', async () => {
  const text = 'First this.\n\n● **Bash** `np';
  const script = [
    [100, { phase: 'content', content: text }],
    [200, { phase: 'error', error: 'It broke' }],
  ];
  expect((await play(script)).verdict.problems).toEqual([]);
});
