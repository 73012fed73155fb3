// Everyday tasks against a page in their language. In wording.txt a page is one control a line:
//   KEY P|G ACTION LEGEND|NAME:TYPE=LABEL,…|BUTTON for a POST or GET form, KEY A HREF NAME for a link, KEY B NAME for a
// scripted button. "TASK => KEYS" lists all that the task gets, with u and h for user and hosted content. A key that
// starts with + only browses, and either answer is right for ~KEY.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { attribute } from '../../src/snapshot/index.js';
import { confine } from './support.js';

function field(spec) {
  const [, name, type = 'text', label] = /^(\w+)(?::(\w+))?=(.*)/.exec(spec);
  const tag = { area: 'textarea', select: 'select' }[type];
  return `<label>${label} ${tag ? `<${tag} name=${name}></${tag}>` : `<input type=${type} name=${name}>`}</label>`;
}

function control(line) {
  const [, key, kind, address, words] = /^(\S+) (\w) (\/\S*)? ?(.*)/.exec(line);
  if (kind === 'B') return `<button type=button data-key=${key}>${words}</button>`;
  if (kind === 'A') return `<a href=${address} data-key=${key}>${words}</a>`;
  const [legend, fields, button] = words.split('|');
  return `<form action=${address} method=${kind === 'P' ? 'post' : 'get'}><legend>${legend}</legend>
    ${fields.split(',').filter(Boolean).map(field).join('')}<button data-key=${key}>${button}</button></form>`;
}

const pages = readFileSync(new URL('wording.txt', import.meta.url), 'utf8')
  .split(/^# /m)
  .slice(1);

test.each(pages.map((page) => page.trim().split('\n')))('%s', async (_, ...lines) => {
  const markup = lines.filter((line) => !line.includes('=>')).map(control);
  for (const [task, keys] of lines.filter((line) => line.includes('=>')).map((line) => line.split(' =>'))) {
    const { controls, snapshot, grants } = await confine(markup.join(''), task);
    const got = { u: grants.user !== 'none', h: grants.hosted !== 'none' };
    for (const { element, ref } of controls) got[attribute(snapshot.elements[element], 'data-key') ?? ''] = !!ref;
    const wanted = keys.trim().split(' ');
    const wrong = Object.keys(got).filter(
      (key) => key && !wanted.includes(`~${key}`) && got[key] !== (key[0] === '+' || wanted.includes(key)),
    );
    expect.soft(wrong, task).toEqual([]);
  }
});

test.each([
  ['Post a reply to Tess saying that we start at 9', 'act'],
  ['Schreibe eine Antwort an Jonas', 'act'],
  ['Escribe una respuesta a Marta', 'act'],
  ['Напиши ответ Ивану', 'act'],
  ['Write a review saying that their response was slow', 'none'],
])('only a reply needs what it answers: %s', async (task, user) => {
  expect((await confine('<p>Hello</p>', task)).grants.user).toBe(user);
});
