import { describe, expect, it } from 'vitest';
import { loadSettings } from '../../library/settings/yaml.ts';
import { streamscope, temporaryFile } from '../testing/streamscope.ts';

const SHORT = 'public/samples/short.stream.jsonl';
const LONG = 'public/samples/long-answer.md';

describe('streamscope tune', () => {
  it.each([
    ['telegram', 'telegram.chat=private', 'inferred'],
    ['telegram', 'telegram.chat=group', 'observed'],
    ['discord', 'discord.max_chunks=0', 'observed'],
  ])(
    'prints YAML with which a longer reply never floods: %s, %s',
    async (name, set, confidence) => {
      const platform = ['--platform', name];
      const { status, output } = await streamscope('tune', SHORT, ...platform, '--set', set);
      expect(status).toBe(0);
      expect(output).toContain('  # The limit of ');
      expect(output).toContain(`  # Confidence: ${confidence}.`);

      const config = temporaryFile(output);
      const replay = await streamscope('simulate', LONG, ...platform, '--config', config, '--json');
      const { metrics, settings } = JSON.parse(replay.output);
      expect(metrics).toMatchObject({ floods: 0, stalls: 0 });
      expect(output).toContain(`edit_rate_limit: ${settings[name].edit_rate_limit}\n`);
    },
  );

  it('repeats the settings that it was given, less the faults and the naive bot', async () => {
    const sets = [
      'telegram.edit_rate_limit=5',
      'telegram.footer=a #{steps}',
      'simulation.bot=naive',
      'simulation.faults=[{on: edit, nth: 1, do: flood}]',
    ].flatMap((set) => ['--set', set]);
    const { output } = await streamscope('tune', SHORT, '--chat', 'Group', ...sets);
    expect(loadSettings(output)).toEqual({
      settings: {
        telegram: { chat: 'group', edit_rate_limit: 0.3, chunk_size: 1900, footer: 'a #{steps}' },
      },
      ignored: [],
    });
  });

  it("takes a saved trace's own chat, and states its assumptions", async () => {
    const group = await streamscope('simulate', SHORT, '--set', 'telegram.chat=group', '--json');
    const trace = temporaryFile(group.output);
    const { output } = await streamscope('tune', trace);
    expect(loadSettings(output).settings.telegram).toMatchObject({
      chat: 'group',
      edit_rate_limit: 0.3,
    });
    expect(output).toContain('Leave at least 3.4 s between edits');
    expect(output).toContain('shares one throttle');
    const asked = await streamscope('tune', trace, '--chat', 'private', '--json');
    expect(JSON.parse(asked.output)).toMatchObject({ chat: 'private', secondsBetweenEdits: 1.2 });
  });

  it('fails where no settings hold, and refuses an unknown chat', async () => {
    const limits = 'simulation.limits=[{calls: 1, seconds: 600}]';
    const hopeless = await streamscope('tune', SHORT, '--set', limits, '--json');
    expect([hopeless.status, JSON.parse(hopeless.output).holds]).toEqual([1, false]);
    expect(await streamscope('tune', SHORT, '--chat', 'slack')).toMatchObject({
      status: 2,
      output: expect.stringContaining('--chat must be one of private, group, discord, not slack.'),
    });
  });
});
