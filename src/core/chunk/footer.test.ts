import { expect, it } from 'vitest';
import { fillFooter } from './footer.ts';

it.each([
  ['branch #{branch} · {steps} steps', '0 steps'],
  ['{steps} steps · branch #{branch} · {model}', '0 steps · opus'],
  ['{model} | cost: ${cost}', 'opus'],
  ['{model}, branch {branch}\n{steps} steps', 'opus\n0 steps'],
  ['{model}\nbranch {branch} · {steps} steps', 'opus\n0 steps'],
  ['{steps} steps #{branch}', '0 steps'],
  ['{steps} steps branch: {branch} by {model}', '0 steps by opus'],
  ['branch #{branch} · cost {cost} · {model}', 'opus'],
  ['branch #{branch}', ''],
  ['{constructor} · done', 'done'],
  ['· {model} — a bot, at your service ·', '· opus — a bot, at your service ·'],
])('the footer %j reads %j', (template, text) => {
  expect(fillFooter(template, { steps: 0, model: 'opus', cost: '' })).toBe(text);
});
