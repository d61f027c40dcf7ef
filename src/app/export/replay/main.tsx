import '../../styles/base.css';
import { createRoot } from 'react-dom/client';
import { usePlayback } from '../../state/playback.ts';
import { useRuns } from '../../state/results.ts';
import { REPLAY_DATA_ID, type AuditReport, type Replay } from '../../../library/replay-page.ts';
import { AuditApp } from './AuditApp.tsx';
import { ReplayApp } from './ReplayApp.tsx';

const data = document.getElementById(REPLAY_DATA_ID)?.textContent;
const root = createRoot(document.body.appendChild(document.createElement('div')));

const content: Replay | AuditReport | undefined = data ? JSON.parse(data) : undefined;

if (content && 'scenarios' in content) {
  document.title = `streamscope audit of ${content.subject}`;
  root.render(<AuditApp report={content} />);
} else if (content) {
  const { title, runs, playhead } = content;
  document.title = `streamscope replay of ${title}`;
  useRuns.setState({ runs });
  usePlayback.setState({ position: playhead });
  root.render(<ReplayApp title={title} />);
} else {
  root.render('This page holds no run. Export makes a replay from it.');
}
