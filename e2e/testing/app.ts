import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';

const AXE_SOURCE = readFileSync('node_modules/axe-core/axe.min.js', 'utf8');

export const samplePath = (file: string) => `public/samples/${file}`;
export const sampleText = (file: string) => readFileSync(samplePath(file), 'utf8');

export const inputBox = (page: Page) => page.getByRole('textbox', { name: 'Input', exact: true });
export const verdict = (page: Page) => page.getByRole('status', { name: 'Verdict' });
export const slider = (page: Page, name: string) => page.getByRole('slider', { name, exact: true });
export const choose = (page: Page, name: string) =>
  page.getByRole('radio', { name, exact: true }).check();
export const chat = (page: Page, platform = 'Telegram') =>
  page.getByRole('log', { name: `${platform} chat` });
export const messagesIn = (log: Locator) => log.locator('[data-kind="message"]');

export const openTab = (page: Page, name: string) =>
  page.getByRole('tab', { name, exact: true }).click();

/** The box draws only the lines in sight, so its text is read as `EditorView.findFromDOM` would. */
export async function expectInput(page: Page, expected: string | RegExp) {
  const text = expect.poll(() =>
    inputBox(page).evaluate((box) => box.cmTile.root.view.state.doc.toString()),
  );
  await (typeof expected === 'string' ? text.toBe(expected) : text.toMatch(expected));
}

/** Opens the app, and waits for its first run. */
export async function openApp(page: Page) {
  await page.goto('./');
  await expect(verdict(page)).toContainText('whole answer');
}

export async function openSample(page: Page, title: string) {
  await page.getByRole('button', { name: 'Samples' }).click();
  await page.getByRole('group', { name: 'Samples' }).getByText(title, { exact: true }).click();
}

/** Through the real clipboard, to whatever has the focus. */
export async function paste(page: Page, text: string) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press('ControlOrMeta+V');
}

export async function pickFile(page: Page, name: string, text: string | Buffer = sampleText(name)) {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open', exact: true }).click();
  await (await chooser).setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
}

/** Runs axe in both themes. They differ only in colour, so the dark one needs only the contrast rules. */
export async function expectAccessible(page: Page, part = 'html') {
  // The builder would compile its megabyte of script twice for each run, so it is given none.
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE_SOURCE);
  for (const colorScheme of ['dark', 'light'] as const) {
    // Colours that are still fading to another theme have no meaningful contrast.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const axe = new AxeBuilder({ page, axeSource: ';' })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] });
    if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
    const { violations } = await axe.include(part).analyze();
    const found = violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
    expect(found, colorScheme).toEqual([]);
  }
}
