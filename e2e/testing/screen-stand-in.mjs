// Draws a screen shaped like Claude Code's. Enter sends what was typed, then each key is a step:
// + writes more of the answer, . ends it, and ! kills the program with its screen still up.
const state = { typed: '', rows: [], isWorking: false };

function draw() {
  const rule = '─'.repeat(process.stdout.columns);
  const spinner = state.isWorking ? ['✻ Working… (esc to interrupt)', ''] : [];
  const above = [...state.rows, '', ...spinner, rule];
  const rows = [
    ...above,
    `❯ ${state.typed}`,
    rule,
    `  parent ${process.ppid} · ${process.stdout.columns} wide`,
  ];
  process.stdout.write(`\x1b[H${rows.join('\x1b[K\r\n')}\x1b[J\x1b[${above.length + 1};3H`);
}

const KEYS = {
  '\r': () =>
    Object.assign(state, {
      rows: [`❯ ${state.typed}`, '', '● The first words.'],
      typed: '',
      isWorking: true,
    }),
  '+': () => state.rows.push('', '  Then \x1b[1mbold\x1b[22m ones.'),
  '.': () => (state.isWorking = false),
  '!': () => process.kill(process.pid, 'SIGKILL'),
};

process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (keys) => {
  for (const key of keys) {
    if (key in KEYS) KEYS[key]();
    else state.typed += key;
  }
  draw();
});
process.stdout.on('resize', draw).write('\x1b[?1049h');
draw();
