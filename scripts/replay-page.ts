import { createHash } from 'node:crypto';
import react from '@vitejs/plugin-react';
import { build, type Plugin } from 'vite';
import { REPLAY_SLOT, REPLAY_TEMPLATE } from '../src/library/replay-page.ts';

/** The replay's entry as one script and one style sheet, with fonts and pictures as data. */
async function bundle(root: string): Promise<{ script: string; style: string }> {
  const result = await build({
    root,
    configFile: false,
    publicDir: false,
    mode: 'replay',
    logLevel: 'error',
    plugins: [react()],
    build: {
      write: false,
      modulePreload: false,
      cssCodeSplit: false,
      assetsInlineLimit: Infinity,
      rolldownOptions: {
        input: `${root}/src/app/export/replay/main.tsx`,
        output: { format: 'iife' },
      },
    },
  });
  const [script, style, ...others] = 'output' in result ? result.output : [];
  if (!script || style?.type !== 'asset' || others.length > 0) {
    throw new Error('The replay must build to one script and one style sheet.');
  }
  return {
    // In a string or a pattern `\x3C` is `<`, and HTML's parser sees nothing in it.
    script: script.code.replace(/<(?=\/?script|!--)/gi, '\\x3C'),
    style: Buffer.from(style.source).toString(),
  };
}

function allowByHash(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}

async function buildPage(root: string): Promise<string> {
  const { script, style } = await bundle(root);
  const policy = [
    "default-src 'none'",
    `script-src ${allowByHash(script)}`,
    `style-src ${allowByHash(style)}`,
    'img-src data:',
    'font-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>streamscope replay</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This replay needs JavaScript. Save it, and open it in a browser.</noscript>
${REPLAY_SLOT}
<script>${script}</script>
</body>
</html>
`;
}

/** Builds the page that Export fills with a run: beside the app, or on request in the dev server. */
export function replayPage(): Plugin {
  let root = '';
  return {
    name: 'replay-page',
    configResolved(config) {
      root = config.root;
    },
    configureServer({ middlewares }) {
      middlewares.use(`/${REPLAY_TEMPLATE}`, (_request, response, next) => {
        buildPage(root).then(
          (page) => response.setHeader('content-type', 'text/html').end(page),
          next,
        );
      });
    },
    async generateBundle() {
      this.emitFile({ type: 'asset', fileName: REPLAY_TEMPLATE, source: await buildPage(root) });
    },
  };
}
