import { useEffect, useRef, type ReactNode } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import styles from './Layout.module.css';

interface SplitProps {
  /** Where the pane stands. The children take the rest. */
  edge: 'left' | 'right' | 'bottom';
  /** Without one, the children take all the room, and keep their state. */
  pane: ReactNode;
  /** Holds until the user resizes the pane. */
  defaultPercent: number;
  /** In pixels: the least room for the pane, and for the rest. */
  least: [pane: number, rest: number];
  children: ReactNode;
}

/** A pane that can be resized by the pointer or the arrow keys. A double click resets it. */
export function Split({ edge, pane, defaultPercent, least, children }: SplitProps): ReactNode {
  const panel = usePanelRef();
  const isResized = useRef(false);
  const size = `${defaultPercent}%`;
  useEffect(() => {
    if (!isResized.current) panel.current?.resize(size);
  }, [panel, size]);
  const parts = [
    pane && (
      <Panel key="pane" panelRef={panel} defaultSize={size} minSize={least[0]}>
        {pane}
      </Panel>
    ),
    pane && <Separator key="bar" aria-label={`Resize the ${edge} pane`} />,
    <Panel key="rest" minSize={least[1]}>
      {children}
    </Panel>,
  ];
  return (
    <Group
      className={styles.split}
      orientation={edge === 'bottom' ? 'vertical' : 'horizontal'}
      onLayoutChanged={(_, { isUserInteraction }) => (isResized.current ||= isUserInteraction)}
    >
      {edge === 'left' ? parts : parts.toReversed()}
    </Group>
  );
}
