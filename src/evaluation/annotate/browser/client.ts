// Calls to the server, and the line that says how they went.

import type { Answer } from './protocol.js';

export const byId = <T extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as T;

export function tell(message: string, isProblem = false): void {
  byId('status').textContent = message;
  byId('status').classList.toggle('problem', isProblem);
}

export async function ask<T>(name: string, query: Record<string, string>, answer?: Answer): Promise<T> {
  const request = answer && { method: 'PUT', body: JSON.stringify(answer) };
  const response = await fetch(`${name}?${new URLSearchParams(query)}`, request).catch(() => {
    throw new Error('The server does not answer. Is `prismata annotate` still running?');
  });
  const value = await response.json();
  if (!response.ok) throw new Error(value.error);
  return value;
}

let lastSave: Promise<unknown> = Promise.resolve();
let unsaved = 0;
addEventListener('beforeunload', (event) => unsaved && event.preventDefault());

/** Saves go out one at a time, so that an older answer never lands on a newer one. */
export async function save(page: string, annotator: string, answer: Answer): Promise<void> {
  const ticket = ++unsaved;
  tell('Saving…');
  const saved = lastSave.then(() => ask('answer', { page, annotator }, answer));
  lastSave = saved.catch(() => undefined);
  await saved.catch(({ message }) => Promise.reject(new Error(`Not saved. ${message}`)));
  if (ticket !== unsaved) return;
  unsaved = 0;
  tell('Saved');
}

export const savesSettled = (): Promise<unknown> => lastSave;
