import './telegram-theme.css';
import { on, postEventFp, retrieveLaunchParamsFp, supports } from '@tma.js/bridge';
import { useHostTheme } from '../state/host.ts';

const root = document.documentElement;

/** `color` is `#rrggbb`. The weights are Rec. 601's, for how bright each channel looks. */
function isDark(color: string): boolean {
  const channel = (at: number): number => parseInt(color.slice(at, at + 2), 16);
  return 0.299 * channel(1) + 0.587 * channel(3) + 0.114 * channel(5) < 128;
}

function takeTheme(params: Partial<Record<string, string>>): void {
  const { bg_color: background, text_color: text } = params;
  if (!background || !text) return;
  const colors = {
    background,
    text,
    page: params.secondary_bg_color ?? background,
    button: params.button_color ?? text,
  };
  for (const [name, color] of Object.entries(colors)) {
    root.style.setProperty(`--telegram-${name}`, color);
  }
  const theme = isDark(background) ? 'dark' : 'light';
  root.dataset.telegram = theme;
  useHostTheme.setState({ theme });
}

/** Follows Telegram's theme and viewport. A client that does not answer leaves the app as it is. */
export function joinTelegram(): void {
  const launch = retrieveLaunchParamsFp();
  // Telegram's own browser has the proxy too, on pages that are no Mini App.
  if (launch._tag === 'Left') return;
  const { tgWebAppThemeParams, tgWebAppVersion } = launch.right;

  takeTheme(tgWebAppThemeParams);
  on('theme_changed', ({ theme_params }) => takeTheme(theme_params));
  on('viewport_changed', ({ height, is_state_stable }) => {
    if (is_state_stable && height > 0) root.style.setProperty('--app-height', `${height}px`);
  });

  postEventFp('web_app_request_theme');
  postEventFp('web_app_request_viewport');
  postEventFp('web_app_expand');
  // Else a drag on the timeline or in the chat would pull the whole app down.
  if (supports('web_app_setup_swipe_behavior', tgWebAppVersion)) {
    postEventFp('web_app_setup_swipe_behavior', { allow_vertical_swipe: false });
  }
  postEventFp('web_app_ready');
}
