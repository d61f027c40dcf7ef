import { memo, useEffect, useRef, type ReactNode } from 'react';
import { linkedTo } from '../state/linked.ts';
import { useRuns } from '../state/results.ts';
import { useSelection, type Selection } from '../state/selection.ts';
import { CallDetails } from './CallDetails.tsx';
import { CutDetails, DecisionDetails } from './DecisionDetails.tsx';
import { FindingDetails } from './FindingDetails.tsx';
import { FreezeDetails } from './FreezeDetails.tsx';
import { MessageDetails } from './MessageDetails.tsx';
import type { DetailsProps } from './parts/Explanation.tsx';
import styles from './parts/parts.module.css';
import { ReplyDetails } from './ReplyDetails.tsx';
import { VerdictDetails } from './VerdictDetails.tsx';

function Details({ selection, ...props }: DetailsProps & { selection: Selection }): ReactNode {
  const { replies, freezes, verdict } = props.run.trace;
  switch (selection.kind) {
    case 'call':
      return <CallDetails {...props} index={selection.index} />;
    case 'decision':
      return <DecisionDetails {...props} index={selection.index} />;
    case 'reply':
      return <ReplyDetails {...props} index={selection.index} />;
    case 'message':
      return <MessageDetails {...props} id={selection.id} />;
    case 'cut': {
      const cut = replies[selection.reply]?.cuts[selection.index];
      return cut && <CutDetails {...props} cut={cut} />;
    }
    case 'freeze': {
      const freeze = freezes[selection.index];
      return freeze && <FreezeDetails {...props} freeze={freeze} />;
    }
    case 'problem':
    case 'warning': {
      const finding = verdict[`${selection.kind}s`][selection.index];
      const isFreeze = finding?.kind === 'freeze';
      const freeze = freezes.find(
        ({ start, reply }) => isFreeze && start === finding.at && reply === finding.reply,
      );
      if (freeze) return <FreezeDetails {...props} freeze={freeze} />;
      const isProblem = selection.kind === 'problem';
      return finding && <FindingDetails {...props} finding={finding} isProblem={isProblem} />;
    }
  }
}

/** Explains what is selected, or else gives each run's verdict. */
export const Inspector = memo(function Inspector(): ReactNode {
  const { runs } = useRuns();
  const { selection } = useSelection();
  const run = runs.find(({ key }) => key === selection?.run);
  const linked = run && selection && linkedTo(run.trace, selection);

  // Following a link removes the button that had the focus, and leaves the pane scrolled.
  const top = useRef<HTMLDivElement>(null);
  const hadFocus = useRef(false);
  useEffect(() => {
    if (hadFocus.current && document.activeElement === document.body) {
      top.current?.focus({ preventScroll: true });
    }
    hadFocus.current = false;
    top.current?.parentElement?.scrollTo({ top: 0 });
  }, [selection]);

  return (
    <div
      ref={top}
      role="region"
      aria-label="Inspector"
      tabIndex={-1}
      className={styles.inspector}
      onClickCapture={() => (hadFocus.current = true)}
    >
      {linked ? (
        <Details key={JSON.stringify(selection)} run={run} linked={linked} selection={selection} />
      ) : (
        <>
          <p className={styles.hint}>
            Select a message, a cut or a mark on the timeline to see why it happened.
          </p>
          {runs.map((each) => (
            <VerdictDetails key={each.key} run={each} />
          ))}
        </>
      )}
    </div>
  );
});
