import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { createBlockState, quickStates } from './quick-states.ts';
import { runs, soup } from './testing/arbitraries.ts';

const stock = new MarkdownIt();
const quick = new MarkdownIt().use(quickStates);

test("the block state is markdown-it's own, field for field", () => {
  fc.assert(
    fc.property(soup, (text) => {
      const own = new stock.block.State(text, stock, {}, []);
      expect(createBlockState(text, stock, {})).toStrictEqual(own);
    }),
    runs(100),
  );
});

test("the tokens are markdown-it's own, field for field", () => {
  const text = '# A *b* `c`\n\n> - [d **e**](https://example.com) ~~f~~\n\n```js\ng\n```\n';
  expect(quick.parse(text, {})).toStrictEqual(stock.parse(text, {}));
});
