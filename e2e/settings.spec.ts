import { expect, test } from '@playwright/test';
import { chat, choose, openApp, slider, verdict } from './testing/app.ts';

test('the settings pane', async ({ page }) => {
  await openApp(page);

  await test.step("faults and one's own limit windows are edited as lists", async () => {
    await page.getByRole('button', { name: 'Remove fault 1' }).click();
    await expect(verdict(page)).toContainText('no 429');
    await page.getByRole('button', { name: 'Add a fault' }).click();
    await expect(verdict(page)).toContainText('1 × 429');
    await page
      .getByRole('group', { name: 'fault 1' })
      .getByLabel('do', { exact: true })
      .selectOption('slow');
    await expect(verdict(page)).toContainText('no 429');

    await page.getByLabel('limits', { exact: true }).selectOption('my own windows');
    await page.getByRole('group', { name: 'window 1' }).getByLabel('seconds').fill('30');
    await expect(verdict(page)).toContainText('× 429');
    await page.getByRole('button', { name: 'Reset all settings' }).click();
    await expect(verdict(page)).toContainText('no 429');
  });

  await test.step('dragging a slider redraws before it is let go, and keeps the playhead', async () => {
    await slider(page, 'Playhead').fill('5000');
    await slider(page, 'chunk_size').hover();
    await page.mouse.down();
    await expect(verdict(page)).toContainText('3 messages');
    await page.mouse.move(0, 0, { steps: 20 });
    await page.mouse.up();
    await expect(slider(page, 'chunk_size')).toHaveValue('200');
    await expect(verdict(page)).toContainText(/\d\d messages/);
    await expect(slider(page, 'Playhead')).toHaveValue('5000');
    await slider(page, 'Playhead').press('End');
  });

  await test.step('a bad number is explained, a good one applies, and a reset undoes it', async () => {
    const field = page.getByRole('spinbutton', { name: 'chunk_size value', exact: true });
    await field.fill('');
    await field.pressSequentially('15');
    await expect(page.getByRole('alert')).toContainText('from 200 to 4096, not 15');
    await field.pressSequentially('00');
    await expect(page.getByRole('alert')).toHaveCount(0);
    await expect(slider(page, 'chunk_size')).toHaveValue('1500');
    await page.getByRole('button', { name: 'Reset chunk_size' }).click();
    await expect(field).toHaveValue('4096');
  });

  await test.step('a refused number changes nothing, not even by the digits on its way', async () => {
    const field = page.getByRole('spinbutton', { name: 'chunk_size value', exact: true });
    await field.selectText();
    await field.pressSequentially('5000');
    await expect(page.getByRole('alert')).toContainText('not 5000');
    await expect(slider(page, 'chunk_size')).toHaveValue('4096');
    await expect(page.getByRole('button', { name: 'Reset chunk_size' })).toHaveCount(0);
    await page.getByRole('button', { name: 'Reset all settings' }).click();
    await expect(page.getByRole('alert')).toHaveCount(0);
    await expect(field).toHaveValue('4096');
  });

  await test.step('settings that few need fold away, and one without effect says so', async () => {
    await expect(slider(page, 'tail_window')).toHaveCount(0);
    await page.getByText('Advanced').first().click();
    await expect(slider(page, 'tail_window')).toHaveAccessibleDescription(/No effect under/);
    await page.getByRole('button', { name: 'Add a fault' }).click();
    const fault = page.getByRole('group', { name: 'fault 1' });
    await fault.getByLabel('nth').fill('900');
    await expect(fault).toContainText('No call met this fault');
    await page.getByRole('button', { name: 'Reset all settings' }).click();
  });

  await test.step('a preset shows its platform and its sentence', async () => {
    await page.getByLabel('preset', { exact: true }).selectOption('discord-chunks');
    await expect(page.getByRole('tabpanel', { name: 'Settings' })).toContainText('Nothing streams');
    await expect(chat(page, 'Discord')).toContainText('2 steps');
    await page.getByRole('button', { name: 'Reset all settings' }).click();
  });

  await test.step('both platforms show side by side, each with its settings', async () => {
    await choose(page, 'Both');
    await expect(chat(page, 'Discord')).toBeVisible();
    await expect(chat(page, 'Telegram')).toBeVisible();
    await expect(slider(page, 'edit_rate_limit')).toHaveCount(2);
    await choose(page, 'Telegram');
  });

  await test.step('the keyboard opens a sample, moves a slider and changes tabs', async () => {
    await page.getByRole('button', { name: 'Samples' }).focus();
    for (const key of ['Enter', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await expect(verdict(page)).toContainText('1 message ');
    await expect(page.getByRole('button', { name: 'Samples' })).toBeFocused();

    await slider(page, 'edit_rate_limit').press('ArrowRight');
    await expect(slider(page, 'edit_rate_limit')).toHaveValue('1');
    await page.getByRole('tab', { name: 'Settings' }).press('ArrowRight');
    await expect(page.getByRole('tab', { name: 'Inspector', selected: true })).toBeFocused();
  });
});
