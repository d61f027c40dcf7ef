import { useMemo, type ReactNode } from 'react';
import { InputPane } from '../input/InputPane.tsx';
import { ChatsPane } from '../layout/ChatsPane.tsx';
import styles from '../layout/Layout.module.css';
import { PhonePanes, PlayBar } from '../layout/panes.tsx';
import { usePayloadReport } from '../state/results.ts';
import { Split } from '../layout/Split.tsx';
import { previewCuts, sourceAt } from '../preview/caret.ts';
import { MessagePane, PayloadPane } from '../preview/panes.tsx';
import { usePreview, type Preview } from '../preview/preview.ts';
import { useCaret } from '../state/caret.ts';
import { useWork } from '../state/open-work.ts';
import { useTabMemory } from '../state/work.ts';
import { YourMessage, YourPayload } from '../yours/YourPanes.tsx';

/** Without a preview, the box marks what the debugger found. */
function PreviewInput({ preview }: { preview?: Preview }): ReactNode {
  const { caret } = useCaret();
  const cuts = useMemo(() => (preview ? previewCuts(preview) : []), [preview]);
  const linked = preview && caret && caret.in !== 'input' ? sourceAt(preview, caret) : undefined;
  const marks = preview && { text: preview.text, cuts, hasCaret: caret !== undefined, linked };
  return <InputPane preview={marks} />;
}

/** The Markdown, the payload and the message. A ready payload has the debugger for the last two. */
export function PreviewWorkspace({ isWide }: { isWide: boolean }): ReactNode {
  const preview = usePreview();
  const isDebugging = usePayloadReport() !== undefined;
  const width = useWork(({ view }) => view.width);
  const showsYours = useTabMemory((memory) => memory.showsYours);
  const overYours = (ours: ReactNode, yours: ReactNode): ReactNode => (
    <div className={styles.stack}>
      {ours}
      {showsYours && yours}
    </div>
  );
  const input = <PreviewInput preview={isDebugging ? undefined : preview} />;
  const message = overYours(<MessagePane preview={preview} hasWidths={isWide} />, <YourMessage />);
  const payload = isDebugging ? (
    <ChatsPane />
  ) : (
    overYours(<PayloadPane preview={preview} />, <YourPayload />)
  );
  return isWide ? (
    <div className={styles.wide}>
      <div className={styles.preview} data-width={isDebugging ? undefined : width}>
        <Split edge="left" pane={input} defaultPercent={46} least={[230, 230]}>
          {payload}
        </Split>
        {!isDebugging && message}
      </div>
      {!isDebugging && <PlayBar />}
    </div>
  ) : (
    <PhonePanes
      usual={isDebugging ? 'payload' : 'chat'}
      panes={[
        { value: 'input', label: 'Input', pane: input },
        { value: 'payload', label: 'Payload', pane: payload },
        ...(isDebugging ? [] : [{ value: 'chat', label: 'Message', pane: message } as const]),
      ]}
    >
      {!isDebugging && <PlayBar />}
    </PhonePanes>
  );
}
