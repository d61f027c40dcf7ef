import { Check, Download, FileWarning, Link } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../core/input-error.ts';
import { FILE_LIMIT, LIMITS } from '../../core/limits.ts';
import type { HiddenKind } from '../../core/secrets/recording.ts';
import { countOf } from '../../core/units.ts';
import { MESSAGE_CAPS, PLATFORM_NAMES, PLATFORMS } from '../../platforms/index.ts';
import { inputName } from '../export/names.ts';
import { reportTrouble } from '../state/status.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { download } from '../ui/download.ts';
import { LONGEST_LINK } from './link.ts';
import { prepareShare, type Share } from './prepare.ts';
import styles from './SharePanel.module.css';
import { HiddenParts, MaskedRemark } from './WhatGoes.tsx';
import type { SavedWork } from './work.ts';

const HEADLINES = {
  making: { icon: Link, words: 'Making the link…' },
  copying: { icon: Link, words: 'Copying the link…' },
  copied: { icon: Check, words: 'Link copied' },
  refused: { icon: Link, words: 'The browser refused to copy. Here is the link.' },
  tooLong: { icon: FileWarning, words: 'Too long for a link' },
};
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

function saveFile(work: SavedWork): void {
  const file = new Blob([JSON.stringify(work), '\n']);
  if (file.size <= LIMITS.fileBytes) return download(`${inputName().stem}.streamscope.json`, file);
  reportTrouble({
    message: `The file would be over the limit of ${FILE_LIMIT}. Send the input itself, with the settings from Export.`,
  });
}

async function copy(link: string): Promise<void> {
  await navigator.clipboard.writeText(link);
}

export function SharePanel(): ReactNode {
  const [made, setMade] = useState<{ share: Share; included: readonly HiddenKind[] }>();
  const [refusal, setRefusal] = useState<string>();
  const [included, setIncluded] = useState<readonly HiddenKind[]>([]);
  useEffect(() => {
    let isWanted = true;
    prepareShare(included).then(
      (prepared) => isWanted && setMade({ share: prepared, included }),
      (error) => isWanted && setRefusal(messageOf(error)),
    );
    return () => void (isWanted = false);
  }, [included]);
  if (made && !refusal) {
    const { share } = made;
    return (
      <Prepared {...share} isStale={made.included !== included}>
        <HiddenParts
          of={share.link ? 'the link' : 'the file'}
          hidden={share.hidden}
          included={included}
          onChange={setIncluded}
        />
      </Prepared>
    );
  }
  return (
    <div className={styles.panel}>
      <p role="status">{refusal ? `Nothing was shared: ${refusal}` : HEADLINES.making.words}</p>
    </div>
  );
}

interface PreparedProps extends Share {
  /** A box was ticked or cleared since, so this is not what the panel says goes. */
  isStale: boolean;
  children: ReactNode;
}

/** Copies the link as soon as it is shown. */
function Prepared({ work, link, remarks, isMasked, isStale, children }: PreparedProps): ReactNode {
  const [tried, setTried] = useState<{ link: string; outcome: 'copied' | 'refused' }>();
  const outcome = tried && tried.link === link ? tried.outcome : 'copying';
  const { icon: Icon, words } = HEADLINES[isStale ? 'making' : link ? outcome : 'tooLong'];

  useEffect(() => {
    if (!link) return;
    copy(link).then(
      () => setTried({ link, outcome: 'copied' }),
      () => setTried({ link, outcome: 'refused' }),
    );
  }, [link]);

  return (
    <div className={styles.panel}>
      <p role="status" className={styles.headline}>
        <Icon size={16} aria-hidden />
        {words}
      </p>
      <p>
        {!link && `It would be over ${countOf(LONGEST_LINK, 'character')}, so send a file. `}
        The {link ? 'link' : 'file'} holds {work.input.sample ? "the sample's name" : 'your input'},
        the changed settings, the view and the playhead. Whoever has it can read them. Nothing is
        uploaded.
      </p>
      {children}
      {isMasked && <MaskedRemark />}
      {remarks.map((remark) => (
        <p key={remark} className={styles.remark}>
          {remark}
        </p>
      ))}
      {link && <LinkField link={link} isStale={isStale} />}
      <div className={styles.row}>
        <Button
          size="small"
          icon={Download}
          disabled={isStale}
          variant={link ? 'outline' : 'primary'}
          onClick={() => saveFile(work)}
        >
          Save as a file
        </Button>
        <p>Drop it on the app to open it.</p>
      </div>
    </div>
  );
}

function LinkField({ link, isStale }: { link: string; isStale: boolean }): ReactNode {
  const tooLongFor = PLATFORMS.filter((platform) => link.length > MESSAGE_CAPS[platform]);
  return (
    <>
      <div className={styles.row}>
        <input
          type="text"
          aria-label="Link"
          readOnly
          value={isStale ? '' : link}
          onFocus={({ target }) => target.select()}
        />
        <CopyButton text={link} disabled={isStale} />
      </div>
      {tooLongFor.length > 0 && (
        <p>
          At {countOf(link.length, 'character')} it will not fit in a message on{' '}
          {tooLongFor.map((platform) => PLATFORM_NAMES[platform]).join(' or ')}.
        </p>
      )}
      {LOOPBACK.includes(location.hostname) && (
        <p>
          This link points at your own machine. Others can paste it into their own streamscope. For
          someone without streamscope, use Replay as HTML under Export.
        </p>
      )}
    </>
  );
}
