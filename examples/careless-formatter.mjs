// A formatter as most are first written, for `streamscope audit --formatter` to find fault with.
import { readFileSync } from 'node:fs';

const html = readFileSync(0, 'utf8')
  .replace(/```\w*\n([^]*?)```/g, '<pre>$1</pre>')
  .replace(/`([^`]+)`/g, '<code>$1</code>')
  .replace(/\*\*(.+?)\*\*/g, '<b>$1</b>');
console.log(html);
