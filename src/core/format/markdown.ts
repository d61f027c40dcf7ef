import MarkdownIt from 'markdown-it';
import cjkFriendly from 'markdown-it-cjk-friendly';
import { blockRules, DEEPEST_LEVEL } from './block-rules.ts';
import { inlineRules } from './inline-rules.ts';
import { quickStates } from './quick-states.ts';

/** markdown-it, set up for what Claude writes. Raw HTML is text. */
export const markdown = new MarkdownIt({ html: false, maxNesting: DEEPEST_LEVEL + 4 })
  .use(quickStates)
  .use(cjkFriendly)
  .use(blockRules)
  .use(inlineRules);

// A target is kept as written. Each platform decides whether to link to it or to show it.
markdown.validateLink = () => true;
markdown.normalizeLink = (url) => url;
markdown.normalizeLinkText = (url) => url;
