export { type CaptureOptions, capturePage, type LiveCapture, type UnreadFrame } from './capture.js';
export { chromiumOptions, findChromium, launchChromium } from './chromium.js';
