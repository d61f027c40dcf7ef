import { useMemo, type ReactNode } from 'react';
import { mapTexts } from '../../core/secrets/known.ts';
import { secretsOf } from '../../sim/trace/mask-trace.ts';
import type { Trace, TraceCall } from '../../sim/trace/trace.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { toCurl, wholeRequest } from './curl.ts';
import { editDiff } from './edit-diff.ts';
import { endOf, endsOf, startOf } from './excerpt.ts';
import { Listing, Note, Section } from './parts/blocks.tsx';

const CONTEXT = 70;

export function Change({ before, after }: { before: string; after: string }): ReactNode {
  const pieces = useMemo(() => editDiff(before, after), [before, after]);
  return (
    <Section title="What this call changed">
      {before === after ? (
        <Note>The payload is the same.</Note>
      ) : (
        <Listing label="Change">
          {pieces.map(({ kind, text }, index) => {
            if (kind === 'added') return <ins key={index}>{text}</ins>;
            if (kind === 'removed') return <del key={index}>{text}</del>;
            const shorten = index === 0 ? endOf : index === pieces.length - 1 ? startOf : endsOf;
            return shorten(text, CONTEXT);
          })}
        </Listing>
      )}
    </Section>
  );
}

/** A first line, headers and a JSON body, leaving out what is empty. */
function asHttp(firstLine: string, headers: Record<string, string>, body: unknown): string {
  const head = [firstLine, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)];
  const json = JSON.stringify(body ?? {}, null, 2);
  return json === '{}' ? head.join('\n') : `${head.join('\n')}\n\n${json}`;
}

/** The whole trace is searched, since a call may hold only a piece of a secret. */
function maskedCurl(trace: Trace, call: TraceCall): string {
  const known = secretsOf(trace);
  return toCurl(
    trace.platform,
    mapTexts(call, (text) => known.mask(text)),
  );
}

export function Exchange({ trace, call }: { trace: Trace; call: TraceCall }): ReactNode {
  const { method, path, body } = wholeRequest(trace.platform, call);
  const { response } = call;
  const curl = (
    <CopyButton
      label="Copy as cURL"
      title="The token is a shell variable, and secrets in the text are masked. The ids are the mock's: put in your own."
      text={() => maskedCurl(trace, call)}
    />
  );
  return (
    <>
      <Section title="Request" actions={curl}>
        <Listing label="Request">{asHttp(`${method} ${path}`, {}, body)}</Listing>
      </Section>
      <Section title="Response">
        {response ? (
          <Listing label="Response">
            {asHttp(`HTTP ${response.status}`, response.headers, response.body)}
          </Listing>
        ) : (
          <Note>No response reached the bot.</Note>
        )}
      </Section>
    </>
  );
}
