import { Document, isMap, isScalar } from 'yaml';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { wrap } from '../../core/text.ts';
import { mergeSettings } from '../settings/resolve.ts';
import type { Advice } from './advice.ts';
import { CHATS, settingsFor } from './chats.ts';
import { recommendedTuning, type Recommendation } from './recommend.ts';
import { describePace } from './snippets.ts';

function asComment(paragraphs: string[]): string {
  const lines = paragraphs.flatMap((text) => wrap(text, 89));
  return lines.map((line) => ` ${line}`).join('\n');
}

function explain({ reason, limit }: Advice): string[] {
  return limit ? [reason, `Confidence: ${limit.confidence}. ${limit.source}`] : [reason];
}

/**
 * A settings file with the reasons as comments. It repeats the `given` settings that the
 * recommendation rests on, so that it can stand in for the file that they came from.
 */
export function recommendationYaml(recommendation: Recommendation, given: SettingsInput): string {
  const { chat, advice, findings, holds, assumptions } = recommendation;
  const { name, platform } = CHATS[chat];
  const simulation = { ...given.simulation, bot: undefined, faults: undefined };
  // A rate makes the pace fixed, unless the given settings name another.
  const pace = given[platform]?.pace && ({ pace: 'fixed' } as const);
  const tuned = settingsFor(chat, { ...recommendedTuning(recommendation), ...pace });
  const sections = Object.entries(mergeSettings({}, { ...given, simulation }, tuned));
  const document = new Document(
    Object.fromEntries(sections.filter(([, value]) => Object.keys(value ?? {}).length > 0)),
  );
  document.commentBefore = asComment([
    `${name}: ${holds ? 'recommended settings' : 'no settings keep within the limits'}, for --platform ${platform}.`,
    describePace(advice.edit_rate_limit.value),
    assumptions,
    ...findings,
  ]);

  const section = document.get(platform);
  const keys = isMap(section) ? section.items.map(({ key }) => key).filter(isScalar) : [];
  for (const [setting, each] of Object.entries(advice)) {
    const key = keys.find(({ value }) => value === setting);
    if (key) key.commentBefore = asComment(explain(each));
  }
  return document.toString().trimEnd();
}
