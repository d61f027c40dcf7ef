import { exec } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { SERVERS } from '../platforms/servers.ts';
import { builtCommand } from './testing/built.ts';

const pagesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));
const GUIDES = pagesIn('docs/guides');
const PAGES = ['README.md', 'CHANGELOG.md', ...pagesIn('docs'), ...GUIDES];

const read = (page) => readFileSync(page, 'utf8');
const tokensOf = (page) => new MarkdownIt().parse(read(page), {});

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const tokens = tokensOf(page);
  return tokens
    .filter((_, index) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
}

/** A page's links and pictures within the project, each as a path and an optional anchor. */
function linksOf(page) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((target) => target && !/^https?:/.test(target))
    .map((target) => target.split('#'))
    .map(([path, anchor]) => ({ file: path ? join(dirname(page), path) : page, anchor }));
}

const isBroken = ({ file, anchor }) =>
  !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));

test.for(PAGES)('the links of %s lead somewhere', (page) => {
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test.for(PAGES)('the links of %s work in the installed package', (page) => {
  const shipped = [...JSON.parse(read('package.json')).files, 'README.md', 'LICENSE'];
  const isShipped = ({ file }) => shipped.includes(file.split(sep)[0]);
  expect(linksOf(page).filter((link) => !isShipped(link))).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual(['README.md']);
});

test('the pages that the source names exist', () => {
  const named = readdirSync('src', { recursive: true })
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
    .flatMap((file) => [
      ...read(join('src', file)).matchAll(/(?<![\w/])(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g),
    ])
    .map(([, file, anchor]) => ({ file, anchor }));
  expect(named).not.toEqual([]);
  expect(named.filter(isBroken)).toEqual([]);
});

test('the manual gives the lines that the command prints for each client', () => {
  const lines = Object.values(SERVERS).flatMap(({ clientLines }) => clientLines);
  for (const { line } of lines) expect(read('docs/checking-a-bot.md')).toContain(line);
  const { line } = lines.find(({ client }) => client === 'grammY');
  expect(read('docs/guides/audit-a-bot.md')).toContain(line);
});

/** A folder as a reader has it after `npm install`. */
function readersFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'streamscope-guide-'));
  mkdirSync(join(folder, 'node_modules'));
  for (const name of ['grammy', '@anthropic-ai'])
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
  symlinkSync(resolve('.'), join(folder, 'node_modules/streamscope'));
  copyFileSync('fixtures/logs/ptb-info-1.log', join(folder, 'bot.log'));
  return folder;
}

function shell(line, cwd) {
  const command = line
    .replace('npx streamscope', `'${process.execPath}' '${builtCommand()}'`)
    // The silence that ends the bot's reply is shortened.
    .replace(' -- node ', ' --settle 0.5 -- node ');
  return new Promise((done) => {
    exec(command, { cwd, env: { PATH: process.env.PATH } }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}

/** These need the registry, or a real token. */
const NOT_RUN = /^(npm install|TELEGRAM_BOT_TOKEN=…) /;

// A block is saved if the sentence before it ends in "as `NAME`:". An `sh` block is run, and must
// print each line of the `text` block that follows it, as far as any " …".
describe('a reader who follows', { concurrent: true, timeout: 180_000 }, () => {
  test.for(GUIDES)('%s sees what it shows', async (guide, { onTestFinished }) => {
    const folder = readersFolder();
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const tokens = tokensOf(guide).filter(({ type }) => type === 'inline' || type === 'fence');
    let commands = 0;
    for (const [index, { info, content }] of tokens.entries()) {
      const [, name] = / as `(\S+)`:$/.exec(tokens[index - 1]?.content ?? '') ?? [];
      if (name) writeFileSync(join(folder, name), content);
      if (info !== 'sh' || NOT_RUN.test(content)) continue;
      const shown = tokens.slice(index + 1).find(({ type }) => type === 'fence');
      expect(shown?.info, content).toBe('text');
      const { status, output } = await shell(content, folder);
      for (const part of shown.content.split(/ …\n|\n/)) expect(output).toContain(part);
      expect(status, output).toBe(shown.content.includes('✗') ? 1 : 0);
      commands++;
    }
    expect(commands).toBeGreaterThan(0);
  });
});
