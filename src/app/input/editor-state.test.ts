import { keymap } from '@codemirror/view';
import { expect, test } from 'vitest';
import { createEditorState } from './editor-state.ts';

const enter = (state) => {
  let next;
  const view = { state, dispatch: (transaction) => (next = transaction.state) };
  state
    .facet(keymap)
    .flat()
    .some(({ key, run }) => key === 'Enter' && run(view));
  return next;
};
const paste = (text) => (state) =>
  state.update(state.replaceSelection(text), { userEvent: 'input.paste' }).state;

test.each([
  ['Enter at the end of a line', 'a|\r\nb', enter, 'a\r\n|\r\nb'],
  ['Enter within a line', 'a\r\nb|c', enter, 'a\r\nb\r\n|c'],
  ['Enter on an empty line', 'a\r\n|\r\nb', enter, 'a\r\n\r\n|\r\nb'],
  ['Enter on an indented line', '  a|\r\nb', enter, '  a\r\n  |\r\nb'],
  ['Enter in a text with LF', 'a|\nb', enter, 'a\n|\nb'],
  ['a paste with both kinds', 'a|\r\nb', paste('1\n2\r\n3'), 'a1\r\n2\r\n3|\r\nb'],
  ['a paste over the whole text', '|a\r\nb|', paste('1\n2'), '1\n2|'],
])('%s ends its lines as the text does', (_, before, edit, after) => {
  const [anchor, head] = [before.indexOf('|'), before.lastIndexOf('|')];
  const start = createEditorState(before.replaceAll('|', ''), false);
  const selection = { anchor, head: head > anchor ? head - 1 : head };
  const { doc, selection: moved } = edit(start.update({ selection }).state);
  expect(`${doc.sliceString(0, moved.main.head)}|${doc.sliceString(moved.main.head)}`).toBe(after);
});
