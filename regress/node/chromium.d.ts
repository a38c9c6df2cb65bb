/* What Chromium has and TypeScript's libraries do not yet. */

interface Uint8ArrayConstructor {
	fromBase64(text: string): Uint8Array<ArrayBuffer>;
}
