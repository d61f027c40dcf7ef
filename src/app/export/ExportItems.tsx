import { useMemo, useState, type ReactNode } from 'react';
import { messageOf } from '../../core/input-error.ts';
import { maskSecrets } from '../../core/secrets/find.ts';
import { HIDDEN_KINDS, type HiddenKind } from '../../core/secrets/recording.ts';
import { leaveOutOfTrace, maskTrace, secretsOf } from '../../sim/trace/mask-trace.ts';
import { outgoingTrace } from '../share/mask-input.ts';
import styles from '../share/SharePanel.module.css';
import { HiddenParts, MaskedRemark } from '../share/WhatGoes.tsx';
import { usePlayback } from '../state/playback.ts';
import { useRuns, type Run } from '../state/results.ts';
import { changedSettings } from '../state/settings.ts';
import { reportTrouble } from '../state/status.ts';
import { useWork } from '../state/open-work.ts';
import { download } from '../ui/download.ts';
import { MenuItem } from '../ui/Menu.tsx';
import { importSettingsFile, writeSettingsFile } from './import-settings.ts';
import { runsName } from './names.ts';
import { fillReplay } from '../../library/replay-page.ts';
import { loadReplayTemplate } from './replay-file.ts';

async function saveReplay(shown: readonly Run[], included: readonly HiddenKind[]): Promise<void> {
  const { stem, title } = runsName();
  const runs = shown.map((run) => ({ ...run, trace: outgoingTrace(run.trace, included).value }));
  const replay = { title: maskSecrets(title), runs, playhead: usePlayback.getState().position };
  try {
    download(`${stem}.replay.html`, fillReplay(await loadReplayTemplate(), replay));
  } catch (error) {
    reportTrouble({ message: `The replay could not be exported: ${messageOf(error)}` });
  }
}

function saveTrace({ key, trace }: Run): void {
  download(`${runsName().stem}.${key}.trace.json`, `${JSON.stringify(maskTrace(trace))}\n`);
}

function saveSettings(): void {
  download('streamscope.yaml', writeSettingsFile(changedSettings(useWork.getState())));
}

/** The picker is no part of the menu, which is gone by the time that a file is chosen. */
function pickSettings(): void {
  const picker = Object.assign(document.createElement('input'), { type: 'file' });
  picker.addEventListener('change', () => {
    const file = picker.files?.[0];
    if (file) void importSettingsFile(file);
  });
  picker.click();
}

export function ExportItems(): ReactNode {
  const { runs } = useRuns();
  const [included, setIncluded] = useState<readonly HiddenKind[]>([]);
  const { hidden, hasSecrets } = useMemo(
    () => ({
      hidden: HIDDEN_KINDS.filter((kind) =>
        runs.some(({ trace }) => leaveOutOfTrace(trace, kind) !== trace),
      ),
      hasSecrets: runs.some(({ trace }) => !secretsOf(trace).isEmpty),
    }),
    [runs],
  );
  const traceNote =
    hidden.length > 0
      ? 'It includes the text that your settings hide'
      : 'This app can open it again';
  return (
    <>
      {runs.length > 0 && (
        <MenuItem
          description="One file with the prompts and the chats. It plays offline"
          onSelect={() => void saveReplay(runs, included)}
        >
          Replay as HTML
        </MenuItem>
      )}
      {hidden.length > 0 && (
        <div className={styles.notes}>
          <HiddenParts of="the replay" hidden={hidden} included={included} onChange={setIncluded} />
        </div>
      )}
      {runs.map((run) => (
        <MenuItem
          key={run.key}
          description={`Every call and decision. ${traceNote}`}
          onSelect={() => saveTrace(run)}
        >
          Trace as JSON{runs.length > 1 && `: ${run.label}`}
        </MenuItem>
      ))}
      {hasSecrets && (
        <div className={styles.notes}>
          <MaskedRemark />
        </div>
      )}
      <MenuItem description="What you changed, for the library or --config" onSelect={saveSettings}>
        Settings as YAML
      </MenuItem>
      <MenuItem description="From such a file, or a bot's own config.yaml" onSelect={pickSettings}>
        Import settings…
      </MenuItem>
    </>
  );
}
