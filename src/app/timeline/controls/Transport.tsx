import { Pause, Play, SkipBack, SkipForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShowsLive } from '../../state/live.ts';
import {
  pause,
  seek,
  setSpeed,
  SPEEDS,
  togglePlaying,
  usePlayback,
  usePlayhead,
} from '../../state/playback.ts';
import { useDurationMs, useRuns } from '../../state/results.ts';
import { IconButton } from '../../ui/Button.tsx';
import { stepToEvent } from '../chosen.ts';
import { formatPosition } from '../geometry/view.ts';
import styles from './Transport.module.css';

/** The part of the bar that is drawn again whenever the playhead moves. */
function Position(): ReactNode {
  const durationMs = useDurationMs();
  const playheadMs = usePlayhead();
  const showsLive = useShowsLive();
  // A run that was saved or pinned before its end is open too, but will never grow.
  const isLive = useRuns(({ watched, simulated }) => {
    const growing = watched ?? (showsLive ? simulated[0] : undefined);
    return growing?.trace.openUntil !== undefined;
  });
  const [now, total] = [playheadMs, durationMs].map((ms) => formatPosition(ms, 1, durationMs));
  const maxMs = Math.ceil(durationMs);
  return (
    <div className={styles.position}>
      <input
        type="range"
        aria-label="Playhead"
        aria-valuetext={`${now} of ${total}`}
        className={styles.slider}
        style={{ backgroundSize: `${(100 * playheadMs) / (durationMs || 1)}% 4px, 100% 4px` }}
        min={0}
        max={maxMs}
        // Any time can be set, and an arrow key moves by a useful share of the run.
        step="any"
        value={playheadMs === durationMs ? maxMs : Math.round(playheadMs)}
        disabled={durationMs === 0}
        onChange={(event) => {
          pause();
          seek(Math.round(event.target.valueAsNumber));
        }}
      />
      <span className={styles.time} style={{ width: `${2 * (total?.length ?? 0) + 1}ch` }}>
        <b>{now}</b> / {total}
      </span>
      {isLive && (
        <button
          type="button"
          className={styles.live}
          title="Follow the live run"
          aria-pressed={playheadMs === durationMs}
          onClick={() => seek(durationMs)}
        >
          Live
        </button>
      )}
    </div>
  );
}

export function Transport(): ReactNode {
  const playing = usePlayback((state) => state.playing);
  const speed = usePlayback((state) => state.speed);
  const disabled = useDurationMs() === 0;
  return (
    <div role="group" aria-label="Playback" className={styles.transport}>
      <div className={styles.buttons}>
        <IconButton
          icon={SkipBack}
          label="Previous event"
          size="small"
          disabled={disabled}
          onClick={() => stepToEvent(-1)}
        />
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          variant="primary"
          className={styles.play}
          disabled={disabled}
          onClick={togglePlaying}
        />
        <IconButton
          icon={SkipForward}
          label="Next event"
          size="small"
          disabled={disabled}
          onClick={() => stepToEvent(1)}
        />
      </div>
      <div className={styles.frame}>
        <Position />
      </div>
      <select
        aria-label="Speed"
        title="Playback speed"
        className={styles.speed}
        value={speed}
        onChange={(event) => setSpeed(Number(event.target.value))}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
    </div>
  );
}
