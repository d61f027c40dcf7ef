import { describe, expect, it } from 'vitest';
import { STALL } from '../../../library/explain/log-format.ts';
import { callAt, replyWith, runWith, trackOf } from '../testing/traces.ts';
import { tracksOf } from './lanes.ts';
import { nameOf } from './mark.ts';

const outline = ({ marks }) => marks.map(({ look, startMs, endMs }) => [look, startMs, endMs]);
const text = (at, keep, add, more = {}) => ({
  at,
  phase: 'content',
  content: { keep, add },
  ...more,
});

describe('the model lane', () => {
  it('shows thinking, text, a running tool and the pauses between', () => {
    const ranges = (keep, kind, start, end) => ({
      toolRanges: { keep, add: [{ kind, start, end }] },
    });
    const arrivals = [
      { at: 500, phase: 'thinking', thinking: { keep: 0, add: 'Hm' } },
      text(2500, 0, 'One'),
      text(2600, 3, ' two'),
      text(2700, 7, 'Read(a)', ranges(0, 'call', 7, 14)),
      text(6000, 14, '⎿ ok', ranges(1, 'result', 14, 18)),
      text(8000, 18, 'Done'),
      { at: 8100, phase: 'final' },
    ];
    const track = trackOf('model', { replies: [replyWith({ arrivals })] });
    expect(outline(track)).toEqual([
      ['quiet', 0, 500],
      ['thinking', 500, 2500],
      ['text', 2500, 2700],
      ['tool', 2700, 6000],
      ['quiet', 6000, 8000],
      ['text', 8000, 8100],
    ]);
    expect(track.marks[2].why).toBe('The model wrote 7 characters.');
    expect(track.marks[3].why).toBe('Read(a)');
  });

  it('marks an error, and idle time that was shortened', () => {
    const { origin } = runWith({}).trace;
    const { marks } = trackOf('model', {
      replies: [
        replyWith({
          arrivals: [text(0, 0, 'Hi'), { at: 90, phase: 'error', error: 'Overloaded' }],
        }),
      ],
      origin: { ...origin, shortenedGaps: [{ start: 1000, end: 3000, realMs: 300_000 }] },
    });
    expect(marks.slice(1).map(({ why }) => why)).toEqual([
      'Overloaded',
      'Nothing happened for 5 min, shown here as 2 s.',
    ]);
  });
});

it('draws each state until its own reply changes it, and an open one to the end', () => {
  const phases = [
    { at: 0, reply: 0, phase: 'thinking' },
    { at: 250, reply: 1, phase: 'thinking' },
    { at: 900, reply: 0, phase: 'streaming' },
    { at: 4000, reply: 0, phase: 'idle' },
  ];
  expect(outline(trackOf('state', { phases }))).toEqual([
    ['waiting', 0, 900],
    ['waiting', 250, 10_000],
    ['streaming', 900, 4000],
  ]);
});

it('tells our throttle, a flood wait and a back-off apart, and leaves a call its own reason', () => {
  const decision = (at, kind, until) => ({ at, kind, until, reply: 0, why: kind });
  const decisions = [
    decision(0, 'edit'),
    decision(100, 'hold', 1000),
    decision(2000, 'back_off', 2500),
    decision(3000, 'split'),
    decision(4000, 'flood_wait', 60_000),
  ];
  expect(outline(trackOf('decisions', { decisions }))).toEqual([
    ['throttle', 100, 1000],
    ['retry', 2000, 2500],
    ['split', 3000, 3000],
    ['flood', 4000, 10_000],
  ]);
  const [edit] = trackOf('calls', { decisions, calls: [callAt(0, { decision: 0 })] }).marks;
  expect(edit.why).toBe('edit');
});

it('shows a stall inside its call, and the wait after a 429', () => {
  const calls = [
    callAt(1000, { doneAt: 4000, stalled: { start: 1050, end: 3950 } }),
    callAt(8200, { status: 429, retryAfter: 1, limitHit: 'Over 20 a minute.' }),
    callAt(9500, { status: 0 }),
  ];
  const track = trackOf('calls', { calls });
  expect(outline(track)).toEqual([
    ['call', 1000, 4000],
    ['stall', 1050, 3950],
    ['refused', 8200, 8300],
    ['flood', 8300, 9300],
    ['failed', 9500, 9600],
  ]);
  expect(nameOf(track.marks[2])).toBe('429 at 8.2 s');
  expect(track.marks[2].why).toBe('Over 20 a minute.');
});

it('does not take a call that is still in flight for a failure', () => {
  const [mark] = trackOf('calls', { calls: [callAt(0, { status: 0, pending: true })] }).marks;
  expect(mark).toMatchObject({ look: 'call', detail: expect.stringContaining('in flight') });
});

it('shows each message until the next takes over, with the verdict’s problems', () => {
  const content = { length: 5 };
  const change = (at, kind, messageId) => ({ at, kind, messageId, content, reply: 0, call: 0 });
  const track = trackOf('messages', {
    changes: [
      change(100, 'send', 7),
      change(900, 'edit', 7),
      change(2000, 'send', 8),
      change(3000, 'delete', 8),
    ],
    verdict: {
      problems: [{ kind: 'missing', at: 9000, why: 'Lost.' }],
      warnings: [{ kind: 'flood', at: 1, why: 'Shown among the calls.' }],
    },
  });
  expect(outline(track)).toEqual([
    ['message', 100, 2000],
    ['deleted', 2000, 10_000],
    ['problem', 9000, 9000],
  ]);
  expect(track.marks[0].label).toBe('Message 1 · 1 edit');
});

it('gives each cause of a freeze its own look and name', () => {
  const causes = ['model', 'throttle', 'flood', 'network', 'bot'];
  const freezes = causes.map((cause, start) => ({
    start,
    end: start + 1,
    reply: 0,
    cause,
    why: '',
  }));
  const { marks } = trackOf('lag', { freezes });
  expect(new Set(marks.map(({ look }) => look)).size).toBe(5);
  expect(new Set(marks.map(({ title }) => title)).size).toBe(5);
});

it('adds a row only for replies that overlap', () => {
  const spans = [
    [0, 3000],
    [250, 3500],
    [5000, 8000],
  ];
  const { rows } = trackOf('calls', {
    replies: spans.map(([startAt, doneAt]) => replyWith({ startAt, doneAt })),
    calls: spans.map(([at], reply) => callAt(at, { reply })),
  });
  expect(rows.map((row) => row.map(({ reply }) => reply))).toEqual([[0, 2], [1]]);
});

it('pairs two runs lane by lane, on one scale of lag, and derives a trace only once', () => {
  const pinned = runWith({ calls: [callAt(0)], backlog: [{ at: 0, value: 900 }] }, 'Pinned');
  const current = () => runWith({ backlog: [{ at: 0, value: 40 }] });
  const tracks = tracksOf([pinned, current()]);
  expect(tracks.slice(0, 5).map(({ key }) => key)).toEqual([
    'lag Pinned',
    'lag Telegram',
    'model Pinned',
    'state Pinned',
    'state Telegram',
  ]);
  expect(tracks.slice(0, 2).map(({ levels }) => levels[0].top)).toEqual([900, 900]);
  const callsOfPinned = (all) => all.find(({ key }) => key === 'calls Pinned').marks;
  expect(callsOfPinned(tracksOf([pinned, current()]))).toBe(callsOfPinned(tracks));
});

it('draws the model’s output for each run where it differs', () => {
  const runs = ['Hi', 'Hello'].map((add) =>
    runWith({ replies: [replyWith({ arrivals: [text(0, 0, add)] })] }, add),
  );
  expect(tracksOf(runs).filter(({ lane }) => lane.id === 'model')).toHaveLength(2);
});

describe('the lag lane claims no more than is known', () => {
  const freeze = { start: 0, end: 4000, reply: 0, cause: 'flood', why: '' };

  it('of a freeze that never ends, or that has no 429', () => {
    const freezes = [freeze, { ...freeze, unended: true }, { ...freeze, title: STALL }];
    expect(trackOf('lag', { freezes }).marks.map(({ label }) => label)).toEqual([
      'told to wait · frozen 4 s',
      'told to wait · never ends',
      'probably a flood limit · frozen 4 s',
    ]);
  });
});
