import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { classNames } from './class-names.ts';
import styles from './Notice.module.css';

interface NoticeProps {
  tone?: 'info' | 'danger';
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A strip across a pane, with a sentence and what can be done about it. */
export function Notice({ tone = 'info', actions, className, children }: NoticeProps): ReactNode {
  const Icon = tone === 'danger' ? CircleAlert : Info;
  return (
    <div className={classNames(styles.notice, styles[tone], className)}>
      <Icon size={15} aria-hidden />
      <p role={tone === 'danger' ? 'alert' : 'status'}>{children}</p>
      {actions}
    </div>
  );
}
