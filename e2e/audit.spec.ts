import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { expectAccessible } from './testing/app.ts';

const MARKUP = "</script><img src=x onerror=document.title='ran'><!--replay-->";

test("an audit's report opens each replay offline, and keeps a formatter's words as text", async ({
  browser,
}) => {
  const [script, html, junit] = ['format.sh', 'audit.html', 'audit.xml'].map((name) =>
    test.info().outputPath(name),
  );
  // It crashes on a table, and puts the markup in place of the word "queue".
  const lines = [
    'text=$(cat)',
    `case $text in *'|'*) echo "${MARKUP}" >&2; exit 1;; esac`,
    `echo "$text" | sed "s#queue#${MARKUP}#"`,
  ];
  writeFileSync(script, lines.join('\n'));
  const formatter = ['--formatter', `sh '${script}' # </title>`, '--as=discord'];
  const options = ['--only=plain.whole,table.whole', `--html=${html}`, `--junit=${junit}`];
  const { status } = spawnSync(process.execPath, [
    'lib/node/cli.js',
    'audit',
    ...formatter,
    ...options,
  ]);
  expect(status).toBe(1);

  const page = await (await browser.newContext({ offline: true })).newPage();
  await page.goto(pathToFileURL(html).href);
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText(MARKUP);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'plain.whole failed' }).click();
  await expect(page.getByRole('log', { name: 'Discord chat' })).toContainText(MARKUP);
  await expect(page.getByRole('slider', { name: 'Playhead' })).toBeVisible();
  await page.getByRole('link', { name: 'All scenarios' }).click();
  await expect(page.getByRole('table', { name: 'Scenarios' })).toBeVisible();
  await expect(page).toHaveTitle(/^streamscope audit of sh /);
  await expect(page.locator('img[src=x]')).toHaveCount(0);

  const failures = await page.evaluate(
    (xml) =>
      Array.from(
        new DOMParser()
          .parseFromString(xml, 'text/xml')
          .querySelectorAll('failure, parsererror, img'),
        (element) => `${element.tagName}: ${element.getAttribute('message')}`,
      ),
    readFileSync(junit, 'utf8'),
  );
  expect(failures).toEqual([expect.stringMatching(/^failure: /), expect.stringContaining(MARKUP)]);
});
