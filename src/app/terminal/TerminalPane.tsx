import { useState, type ReactNode } from 'react';
import type { ScreenState } from '../../sources/terminal/reply/blocks.ts';
import { usePlayback, usePlayhead } from '../state/playback.ts';
import { Notice } from '../ui/Notice.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { ScreenView } from './ScreenView.tsx';
import styles from './TerminalPane.module.css';
import { useTerminalFrame, type TerminalInput } from './use-view.ts';
import type { Stage } from './view.ts';

const STATES: Record<ScreenState, string> = {
  idle: 'Idle',
  thinking: 'Thinking',
  streaming: 'Streaming',
  tool: 'Tool running',
  approval: 'Waiting for approval',
};

const STAGES: { value: Stage; label: string }[] = [
  { value: 'screen', label: 'Screen' },
  { value: 'bytes', label: 'Bytes' },
  { value: 'lines', label: 'Changed' },
  { value: 'content', label: 'Content' },
  { value: 'reflow', label: 'Reflow' },
  { value: 'markdown', label: 'Markdown' },
];

/** The screen at the playhead, and what each stage of the pipeline made of it. */
export function TerminalPane(source: TerminalInput): ReactNode {
  const [stage, setStage] = useState<Stage>('screen');
  const playhead = usePlayhead();
  // A live screen goes on changing after the last reply, as the user types.
  const isNow = usePlayback(({ position }) => source.isGrowing && position === 'end');
  const { view, error } = useTerminalFrame(source, isNow ? Infinity : playhead, stage);
  if (error !== undefined) return <Notice tone="danger">{error}</Notice>;
  if (!view) return <p className={styles.waiting}>Drawing the screen…</p>;

  return (
    <div className={styles.pane}>
      <div className={styles.bar}>
        <output
          aria-label="Screen state"
          aria-live="off"
          className={styles.state}
          data-state={view.state}
        >
          {STATES[view.state]}
        </output>
        <span className={styles.key} data-mark="answer">
          answer
        </span>
        <span className={styles.key} data-mark="tool">
          tool
        </span>
        <span>{view.columns} columns</span>
      </div>
      <Tabs
        label="Pipeline stage"
        tabs={STAGES}
        value={stage}
        onChange={setStage}
        className={styles.stages}
      >
        <div className={styles.panel}>
          <ScreenView view={view} />
          {stage !== 'screen' && (
            <StageOutput text={view.output} isRows={stage === 'lines' || stage === 'content'} />
          )}
        </div>
      </Tabs>
    </div>
  );
}

/** Rows of the screen keep their own line breaks. */
function StageOutput({ text, isRows }: { text: string; isRows: boolean }): ReactNode {
  return (
    <div
      role="region"
      aria-label="Stage output"
      tabIndex={0}
      className={styles.output}
      data-wraps={!isRows}
    >
      <pre>{text || 'Nothing at this moment.'}</pre>
    </div>
  );
}
