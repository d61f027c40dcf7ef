/** Telegram's clients put launch parameters in the fragment; the native ones also add a proxy. */
export function mayBeMiniApp(): boolean {
  return location.hash.includes('tgWebAppPlatform=') || 'TelegramWebviewProxy' in window;
}
