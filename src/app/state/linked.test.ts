import { describe, expect, it } from 'vitest';
import { simulate } from '../../library/simulate.ts';
import { PLATFORMS } from '../../platforms/index.ts';
import { readInput } from '../../sources/read-input.ts';
import { contentOf, linkedTo } from './linked.ts';

const PARAGRAPHS = ['Alpha', 'Bravo', 'Charlie'].map((word) => `${word} `.repeat(24).trim());

async function runOf(platform, simulation = {}) {
  const recording = await readInput(PARAGRAPHS.join('\n\n'), { charsPerSecond: 40 });
  const settings = { [platform]: { chunk_size: 220 }, simulation };
  const trace = await simulate(recording, { platform, settings });
  const link = (subject) => linkedTo(trace, { run: platform, ...subject });
  const textOf = ({ source }) => contentOf(trace.replies[0]).slice(source.start, source.end).trim();
  return { trace, link, textOf };
}

describe.each(PLATFORMS)('on %s', (platform) => {
  it('a message stands for the source between its cuts', async () => {
    const { trace, link, textOf } = await runOf(platform);
    const sources = trace.messages.map(({ id }) => textOf(link({ kind: 'message', id })));
    expect(sources).toEqual(PARAGRAPHS);
  });

  it('a cut stands for its place in the source and for the message that it ends', async () => {
    const { trace, link } = await runOf(platform);
    const { source, messageId, at } = link({ kind: 'cut', reply: 0, index: 1 });
    expect(contentOf(trace.replies[0]).slice(source.start).trim()).toBe(PARAGRAPHS[2]);
    expect(source.end).toBe(source.start);
    expect(messageId).toBe(trace.messages[1].id);
    expect(at).toBe(trace.decisions.findLast(({ kind }) => kind === 'split').at);
  });

  it('the reason for a call stands for that call', async () => {
    const { trace, link } = await runOf(platform);
    const index = trace.calls.findLastIndex(({ kind }) => kind === 'edit');
    const { at, doneAt, decision, messageId } = trace.calls[index];
    const linked = link({ kind: 'decision', index: decision });
    expect(linked).toMatchObject({ call: index, at, until: doneAt, messageId });
  });

  it('a 429, and the freeze that follows, stand for the message that was kept waiting', async () => {
    const faults = [{ on: 'edit', nth: 2, do: 'flood', seconds: 20 }];
    const { trace, link } = await runOf(platform, { faults });
    const call = trace.calls.findIndex(({ status }) => status === 429);
    const freeze = trace.freezes.findIndex(({ cause }) => cause === 'flood');
    const messageId = trace.messages[0].id;
    const warning = trace.verdict.warnings.findIndex(({ kind }) => kind === 'flood');
    expect(link({ kind: 'warning', index: warning })).toMatchObject({ call, messageId });
    expect(link({ kind: 'freeze', index: freeze })).toMatchObject({ messageId });
  });

  it('what the run no longer has stands for nothing', async () => {
    const { link } = await runOf(platform);
    for (const kind of ['call', 'decision', 'freeze', 'problem', 'warning', 'reply', 'cut']) {
      expect(link({ kind, reply: 0, index: 999 })).toBeUndefined();
    }
    expect(link({ kind: 'message', id: 'gone' })).toBeUndefined();
  });
});
