import fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshotAfter } from '../recording/snapshot.ts';
import { ReplyWriter } from './reply-writer.ts';

function write() {
  const changes = [];
  return { changes, reply: new ReplyWriter({ change: (change) => changes.push(change) }) };
}

test('after any mix of edits, the content and ranges are those of the blocks written afresh', () => {
  const edit = fc.record({
    action: fc.constantFrom('text', 'call', 'edit', 'append'),
    target: fc.nat(),
    words: fc.constantFrom('', 'a', 'ab', 'b c'),
  });
  const property = fc.property(fc.array(edit, { maxLength: 25, size: 'max' }), (edits) => {
    const { changes, reply } = write();
    const blocks = [];
    for (const { action, target, words } of edits) {
      const block = blocks[target % blocks.length];
      if (action === 'text') blocks.push({ passage: reply.open('text'), text: '' });
      else if (action === 'call') {
        blocks.push({ id: `c${blocks.length}`, text: '● **Bash** `ls`' });
        reply.call(blocks.at(-1).id, 'Bash', { command: 'ls' });
      } else if (block?.id) {
        reply.result(block.id, `>${words}`);
        block.result = `⎿ >${words}`;
      } else if (block) {
        block.passage[action === 'edit' ? 'replace' : 'append'](words);
        block.text = action === 'edit' ? words : block.text + words;
      }
    }
    const { content, toolRanges } = snapshotAfter(changes);
    const pieces = ({ text, result }) => [text, result].filter(Boolean);
    const shown = blocks.map((block) => pieces(block).join('\n')).filter(Boolean);
    expect(content).toBe(shown.join('\n\n'));
    expect(toolRanges.map(({ start, end }) => content.slice(start, end))).toEqual(
      blocks.filter(({ id }) => id).flatMap(pieces),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('thinking after the first content keeps the content in every snapshot', () => {
  const { changes, reply } = write();
  reply.open('thinking').append('First.');
  reply.open('text').append('Hello');
  reply.open('thinking').append('Second.');
  expect(changes.map(({ phase }) => phase).join()).toBe(
    'thinking,thinking,content,content,content',
  );
  expect(snapshotAfter(changes).thinking).toBe('First.\n\nSecond.');
});

test('nothing is written after the end', () => {
  const { changes, reply } = write();
  reply.fail('Overloaded');
  reply.open('text').append('Late');
  reply.end();
  expect(changes).toEqual([{ phase: 'error', error: 'Overloaded' }]);
});
