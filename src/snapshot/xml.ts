// XHTML is XML to a browser: any element may close itself, no text is raw, and nothing is repaired.

import { createRequire } from 'node:module';
import { decodeHTMLStrict } from 'entities/decode';
import { UserError } from '../base/errors.js';
import { appendElement, appendText, checkLimits, createElement, type ElementNode } from './model.js';
import { interned } from './tag-names.js';

// Few pages are XHTML, so a thread loads the parser only when it meets one.
const require = createRequire(import.meta.url);

const XHTML_DOCTYPE = /PUBLIC\s+["']-\/\/(W3C|WAPFORUM)\/\/DTD (XHTML|MathML)/;
const htmlEntities = new Proxy<Record<string, string>>({}, { get: (_, name: string) => htmlEntity(`&${name};`) });

/** Under a doctype that it has not read, a browser passes over an unknown name. */
function htmlEntity(reference: string): string | undefined {
  if (!/^&\w+;$/.test(reference)) return undefined;
  const text = decodeHTMLStrict(reference);
  return text === reference ? '' : text;
}

/** The root element. Throws where a browser shows an error in place of the whole page. */
export function parseXml(text: string): ElementNode {
  const { SaxesParser } = require('saxes') as typeof import('saxes');
  const parser = new SaxesParser();
  const document = createElement('#document');
  const open = [document];
  let elements = 0;
  const onText = (content: string) => open.length > 1 && appendText(open.at(-1)!, content);
  parser.on('error', ({ message }) => {
    throw new UserError(`The page is XHTML that cannot be read as XML: ${message}`);
  });
  parser.on('doctype', (doctype) => {
    // The page's own entities are not expanded, and must not pass for unknown ones.
    if (XHTML_DOCTYPE.test(doctype) && !doctype.includes('<!ENTITY')) parser.ENTITIES = htmlEntities;
  });
  parser.on('opentag', (tag) => {
    checkLimits(open.length, ++elements);
    const attributes = Object.entries(tag.attributes).map(([name, value]) => ({ name, value }));
    const localName = interned(tag.name.slice(tag.name.indexOf(':') + 1));
    open.push(appendElement(open.at(-1)!, createElement(localName, attributes)));
  });
  parser.on('closetag', () => {
    const element = open.pop()!;
    // Its content is inert, and XML declares no shadow roots.
    if (element.tag === 'template') element.children = [];
  });
  parser.on('text', onText);
  parser.on('cdata', onText);
  parser.write(text).close();
  return document.children[0] as ElementNode;
}
