// Runs in the page before the app, as Telegram's client would.
import { emitEvent, mockTelegramEnv } from '@tma.js/bridge';

const night = {
  bg_color: '#17212b',
  secondary_bg_color: '#232e3c',
  text_color: '#f5f5f5',
  button_color: '#5288c1',
} as const;
const methods: string[] = [];

mockTelegramEnv({
  launchParams: { tgWebAppPlatform: 'android', tgWebAppVersion: '8.0', tgWebAppThemeParams: night },
  onEvent({ name }) {
    methods.push(name);
    if (name === 'web_app_request_theme') emitEvent('theme_changed', { theme_params: night });
    if (name === 'web_app_request_viewport') {
      emitEvent('viewport_changed', {
        height: 700,
        width: 390,
        is_expanded: true,
        is_state_stable: true,
      });
    }
  },
});

Object.assign(window, { telegramHost: { emitEvent, methods } });
