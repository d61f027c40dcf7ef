import { Check, CircleCheck, CircleHelp, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Platform } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import { PAYLOAD_KINDS, type PayloadKind } from '../../platforms/debugger/detect.ts';
import { isClean } from '../../platforms/debugger/report.ts';
import type {
  DialectResult,
  LintFinding,
  LintReport,
  RepairedMessage,
} from '../../platforms/debugger/report.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import { groupByCause } from '../../sim/trace/trace.ts';
import { StaticMessage } from '../chat/ChatPane.tsx';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import styles from './DebuggerPane.module.css';

const LOOKS = {
  clean: { Icon: CircleCheck, tone: 'ok' },
  accepted: { Icon: TriangleAlert, tone: 'warning' },
  refused: { Icon: CircleX, tone: 'danger' },
  unjudged: { Icon: CircleHelp, tone: 'warning' },
  unreadable: { Icon: CircleHelp, tone: 'warning' },
};

interface DebuggerPaneProps {
  report: LintReport;
  onReveal: (range: Range) => void;
  /** Lets the user settle a dialect that was only guessed. */
  onReadAs: (kind: PayloadKind) => void;
}

/** What a platform makes of a ready payload: the message or the error, its causes, and a repair. */
export function DebuggerPane({ report, ...handlers }: DebuggerPaneProps): ReactNode {
  const reports = [report, ...(report.further ?? [])];
  return (
    <div className={styles.pane} aria-label="Payload debugger" role="region" tabIndex={0}>
      {reports.map((each, index) => (
        <Report
          key={index}
          report={each}
          position={reports.length > 1 ? `Failure ${index + 1} of ${reports.length}` : undefined}
          isFirst={index === 0}
          {...handlers}
        />
      ))}
    </div>
  );
}

interface ReportProps extends DebuggerPaneProps {
  /** Which of a log's failures this is, if it has several. */
  position: string | undefined;
  isFirst: boolean;
}

function Report({ report, position, isFirst, onReveal, onReadAs }: ReportProps): ReactNode {
  const { Icon, tone } = LOOKS[isClean(report) ? 'clean' : report.status];
  const [repair, ...others] = report.repaired;
  const errors = report.findings.filter(({ severity }) => severity === 'error');
  const warnings = report.findings.filter(({ severity }) => severity === 'warning');
  const notKept = warnings.filter(({ kind }) => kind === 'not_kept' || kind === 'secret_masked');
  const damage = warnings.filter((finding) => !notKept.includes(finding));
  return (
    <>
      <div className={styles.verdict} data-tone={tone}>
        <Icon size={20} aria-hidden />
        <div role={isFirst ? 'status' : undefined}>
          <h2>{headline(report)}</h2>
          <p className={styles.muted}>
            {position && `${position} · `}Read as {report.readAs}
          </p>
          {report.unchecked && <p>Not checked: {report.unchecked.join(', ')}</p>}
        </div>
        {repair && others.length === 0 && <CopyButton text={repair.payload} label="Copy repair" />}
        {report.status === 'refused' && <code className={styles.error}>{report.error}</code>}
      </div>
      {report.status === 'accepted' && report.shown.text !== '' && (
        <div className={styles.preview}>
          <StaticMessage platform={report.platform} content={report.shown} />
        </div>
      )}
      <FindingList title="Why" findings={errors} onReveal={onReveal} />
      <FindingList title="Silent damage" findings={damage} onReveal={onReveal} />
      {report.dialects && <DialectList dialects={report.dialects} onReadAs={onReadAs} />}
      <FindingList title="What the repair does not keep" findings={notKept} onReveal={onReveal} />
      {'platform' in report && (
        <Repair platform={report.platform} messages={report.repaired} position={position} />
      )}
    </>
  );
}

function headline(report: LintReport): string {
  if (report.status === 'unreadable') return 'No payload could be read';
  if (report.status === 'unjudged') return 'Cannot tell whether this payload is accepted';
  const platform = PLATFORM_NAMES[report.platform];
  if (report.status === 'refused') return `${platform} refuses this payload`;
  const { length } = report.findings;
  const what = report.unchecked ? 'what was checked' : 'this payload';
  return `${platform} accepts ${what}${length > 0 ? `, with ${countOf(length, 'warning')}` : ''}`;
}

interface RepairProps {
  platform: Platform;
  messages: RepairedMessage[];
  /** Tells the repairs of a log's failures apart. */
  position: string | undefined;
}

/** Each message to send instead: its payload to copy, and how it will look. */
function Repair({ platform, messages, position }: RepairProps): ReactNode {
  return messages.map(({ payload, shown }, index) => {
    const name =
      messages.length > 1
        ? `Repaired message ${index + 1} of ${messages.length}`
        : 'Repaired payload';
    const title = position ? `${name} (${position.toLowerCase()})` : name;
    return (
      <div key={index} className={styles.section}>
        <div className={styles.titleRow}>
          <h3>{title}</h3>
          <CopyButton text={payload} aria-label={`Copy ${title.toLowerCase()}`} />
        </div>
        <pre className={styles.payload} role="region" aria-label={title} tabIndex={0}>
          {payload}
        </pre>
        <div className={styles.preview}>
          <StaticMessage platform={platform} content={shown} />
        </div>
      </div>
    );
  });
}

const ICONS = { error: CircleX, warning: TriangleAlert, none: Check };

interface DialectListProps {
  dialects: DialectResult[];
  onReadAs: (kind: PayloadKind) => void;
}

/** What becomes of a text in each dialect that it may be in. */
function DialectList({ dialects, onReadAs }: DialectListProps): ReactNode {
  return (
    <div className={styles.section}>
      <h3>In each dialect</h3>
      <ul className={styles.findings} aria-label="In each dialect">
        {dialects.map(({ kind, status, detail }) => {
          const severity = status === 'refused' ? 'error' : detail ? 'warning' : 'none';
          const Icon = ICONS[severity];
          return (
            <li key={kind} data-severity={severity}>
              <Icon size={15} aria-hidden />
              <p>
                <b>{PAYLOAD_KINDS[kind]}</b> {status === 'refused' ? 'refuses' : 'accepts'} it.{' '}
                {detail}
              </p>
              <Button
                size="small"
                aria-label={`Read as this: ${PAYLOAD_KINDS[kind]}`}
                onClick={() => onReadAs(kind)}
              >
                Read as this
              </Button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

const MOST_PLACES = 8;

interface FindingListProps {
  title: string;
  findings: LintFinding[];
  onReveal: (range: Range) => void;
}

/** Each cause once, with a button for each of its places. */
function FindingList({ title, findings, onReveal }: FindingListProps): ReactNode {
  if (findings.length === 0) return null;
  return (
    <div className={styles.section}>
      <h3>{title}</h3>
      <ul className={styles.findings} aria-label={title}>
        {groupByCause(findings).map((group) => {
          const [{ severity, why }] = group;
          const Icon = ICONS[severity];
          return (
            <li key={why} data-severity={severity}>
              <Icon size={15} aria-hidden />
              <p>{why}</p>
              <div className={styles.places}>
                {group.slice(0, MOST_PLACES).map(
                  ({ range, line, column }, index) =>
                    range && (
                      <Button
                        key={index}
                        size="small"
                        aria-label={`Show ${line}:${column} in the input`}
                        onClick={() => onReveal(range)}
                      >
                        {line}:{column}
                      </Button>
                    ),
                )}
                {group.length > MOST_PLACES && <span className={styles.muted}>and more</span>}
              </div>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
