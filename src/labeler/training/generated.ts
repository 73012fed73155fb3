// Generated pages, for what crawled pages rarely show: mail, chat, issue trackers, marketplaces, utility and hashed
// class names, other languages, and names that only look like cues. Each third-party section has one cue, or none.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { readPackageJson } from '../../base/package.js';
import { type Random, shuffled } from '../../base/random.js';
import type { MarkedPage } from './labelled-page.js';
import { markedInline } from './written.js';

interface SectionKind {
  origin: ThirdPartyOrigin;
  shape: 'posts' | 'thread' | 'titles' | 'block';
  lists: string[];
  entries: string[];
  headings: string[];
  titles?: string[];
  pages?: string[];
  microdata?: string[];
  role?: string;
}

type Parts = { kinds: Record<string, SectionKind> } & Record<
  'operatorNames' | 'operatorHeadings' | 'qualifiers' | 'formNames' | 'utilityNames' | 'people' | 'dates' | 'actions',
  string[]
>;

/** Sentences from the training pages, so that the generator's wording is not what gets learnt. */
export type Sentences = Record<'theirs' | 'ours' | 'short', string[]>;

const CHANNELS = [
  'list',
  'list',
  'entry',
  'entry',
  'entry',
  'both',
  'body',
  'id',
  'heading',
  'heading',
  'heading',
  'label',
  'label',
  'microdata',
  'hook',
  'element',
  'none',
] as const;
const capital = (word: string): string => word[0]!.toUpperCase() + word.slice(1);

export function* generatedPages(
  count: number,
  sentences: Sentences,
  random: Random,
): Generator<MarkedPage & { cued: boolean }> {
  const parts = readPackageJson<Parts>('data/training/generated.json');
  for (let number = 0; number < count; number++) {
    const writer = new PageWriter(parts, sentences, random);
    yield { ...markedInline(writer.page(), `https://generated-${number}.example/`), cued: writer.cued };
  }
}

class PageWriter {
  cued = true;
  private readonly spelling: number;
  private readonly filler: number;

  constructor(
    private readonly parts: Parts,
    private readonly sentences: Sentences,
    private readonly random: Random,
  ) {
    this.spelling = this.upTo(7);
    this.filler = this.upTo(4);
  }

  page(): string {
    const kinds = this.some(0, 2, () => this.pick(Object.values(this.parts.kinds)));
    const thread = kinds.find(({ shape }) => shape === 'thread');
    const title = thread ? this.text('theirs').slice(0, 70) : this.text('short');
    const sections = [...kinds.map((kind) => this.thirdParty(kind)), ...this.some(1, 3, () => this.operator())];
    const links = () => this.some(1, 4, () => `<a href="/${this.hash()}">${this.text('short')}</a>`).join(' ');
    const crumbs = `<a href="/">${this.text('short')}</a> <span${thread ? ' by="user"' : ''}>${title}</span>`;
    const isTitleCued = thread && this.chance(0.65);
    const onTitle = isTitleCued ? this.named(this.pick(thread.titles!)) : this.plain();
    const onBody = thread && (!isTitleCued || this.chance(0.3)) ? this.named(this.pick(thread.pages!)) : '';
    const heading =
      (this.chance(0.25) ? this.wrap('nav', this.chance(0.7) ? this.named('breadcrumb') : '', crumbs) : '') +
      `<h1${thread ? ' by="user"' : ''}${onTitle}>${title}</h1>`;
    // A thread starts right under its title.
    let main = heading + (kinds[0] === thread ? sections : shuffled(sections, this.random)).join('');
    for (let wraps = this.upTo(this.chance(0.3) ? 7 : 3); wraps > 0; wraps--)
      main = this.wrap(
        this.pick(['div', 'div', 'main', 'article']),
        this.chance(0.15) ? this.named(this.pick(this.parts.operatorNames)) : this.plain(),
        main,
      );
    const chrome = (tag: string, inner: string) => (this.chance(0.6) ? this.wrap(tag, this.plain(), inner) : '');
    return `<title>${title}</title><body${onBody}>${chrome(this.pick(['header', 'nav']), links())}${main}${chrome('footer', this.chance(0.5) ? links() : this.text('ours'))}`;
  }

  private thirdParty(kind: SectionKind): string {
    let channel = this.pick(CHANNELS);
    if ((channel === 'microdata' && !kind.microdata) || (channel === 'none' && kind.origin !== 'user'))
      channel = 'entry';
    if (channel === 'none') this.cued = false;
    const [list, entry, heading] = [this.pick(kind.lists), this.pick(kind.entries), this.pick(kind.headings)];
    const [property, type] = this.pick(kind.microdata ?? ['']).split(' ');
    const onEntry = {
      entry: this.named(entry),
      both: this.named(entry),
      microdata: ` itemprop="${property}" itemtype="https://schema.org/${type}"`,
      hook: `${this.plain()} data-testid="${this.spell(entry)}"`,
    }[channel as string];
    const onList = {
      list: this.named(list),
      both: this.named(list),
      id: ` id="${this.spell(kind.shape === 'block' ? entry : list)}"${this.plain()}`,
      label: `${this.plain()} aria-label="${heading}"${kind.role && this.chance(0.5) ? ` role="${kind.role}"` : ''}`,
    }[channel as string];
    const onBody =
      channel === 'body'
        ? this.named(kind.shape === 'block' ? entry : `${entry} ${this.pick(['body', 'text', 'content'])}`)
        : this.plain();
    const [listTag, entryTag] = this.containerTags();
    const attributes = onEntry ?? this.plain();
    const signed = channel === 'none' || (kind.shape !== 'block' && this.chance(0.6));
    const inner = this.entryWriter(kind, onBody, signed, channel === 'body' ? 'either' : kind.origin);
    const [fewest, most] = kind.shape === 'block' ? [1, 1] : [channel === 'none' ? 3 : 1, 4];
    const entries = this.some(fewest, most, () =>
      this.wrap(entryTag, `${attributes}${channel === 'body' ? '' : ` by="${kind.origin}"`}`, inner()),
    ).join('');
    const hasTitle = channel === 'heading' || (channel !== 'none' && this.chance(0.3));
    const form = kind.origin === 'user' && kind.shape !== 'titles' && this.chance(0.4) ? this.form() : '';
    const title = hasTitle ? this.heading(heading, channel === 'heading' || form ? '' : ' by="either"') : '';
    const items = listTag === 'div' ? entries : this.wrap(listTag, this.plain(), entries);
    if (channel === 'element') {
      return this.wrap(`${list.replaceAll(' ', '-')}${list.includes(' ') ? '' : '-list'}`, '', items) + form;
    }
    if (channel === 'heading' && this.chance(0.4)) {
      const alike = this.some(1, 2, () =>
        this.wrap(entryTag, attributes, this.wrap('span', '', this.text(this.pick(['ours', 'short'])))),
      ).join('');
      return (
        title + items + this.heading(this.text('short')) + (listTag === 'div' ? alike : this.wrap(listTag, '', alike))
      );
    }
    // The cue stands on the list itself, or on a section that also holds the operator's heading and form.
    return listTag !== 'div' && this.chance(0.7)
      ? this.wrap('section', this.plain(), title + this.wrap(listTag, onList ?? this.plain(), entries) + form)
      : this.wrap(this.pick(['div', 'section', 'aside']), onList ?? this.plain(), title + items + form);
  }

  /** The entries of one list share their markup. */
  private entryWriter(kind: SectionKind, onBody: string, signed: boolean, signer: string): () => string {
    const bodyTag = this.pick(['p', 'p', 'div', 'span', 'font', ...(onBody ? [] : ['', '', '', ''])]);
    const [dated, linked, acts] = [this.chance(0.7), this.chance(0.6), this.chance(0.5)];
    return () => {
      const words = this.text(
        kind.origin === 'user' && this.chance(0.7) ? 'theirs' : this.pick(['ours', 'ours', 'short']),
      );
      const link = this.chance(0.3) ? ` <a href="https://elsewhere.example/">${this.text('short')}</a>` : '';
      const said = kind.shape === 'titles' ? `<a href="/t/${this.hash()}">${words.slice(0, 60)}</a>` : words + link;
      const body = bodyTag ? `<${bodyTag}${onBody} by="${kind.origin}">${said}</${bodyTag}>` : said;
      if (!signed) return body;
      const name = this.pick(this.parts.people);
      const signature = linked
        ? `<a by="${signer}" href="/user/${this.hash()}">${name}</a>`
        : `<b by="${signer}">${name}</b>`;
      const date = dated || !this.cued ? ` <span by="${signer}">${this.pick(this.parts.dates)}</span>` : '';
      return `${signature}${date} ${body}${acts ? `<button by="${signer}">${this.pick(this.parts.actions)}</button>` : ''}`;
    };
  }

  /** Built from the same markup as a third party's section, so that only the cue tells them apart. */
  private operator(): string {
    if (this.chance(0.12)) return this.form();
    if (this.chance(0.05))
      return `<pre><code><span class="${this.pick(['token comment', 'hljs-comment', 'comment', 'cm-comment'])}">// ${this.text('ours')}</span> ${this.text('short')}</code></pre>`;
    const part = () => this.pick(['', '', '', '', ' body', ' text', ' content', ' item', ' list', ' title']);
    const name = () => (this.chance(0.5) ? this.named(this.pick(this.parts.operatorNames) + part()) : this.plain());
    const [listTag, entryTag] = this.containerTags();
    const [onEntry, onBody, bodyTag] = [
      name(),
      this.chance(0.3) ? name() : this.plain(),
      this.pick(['p', 'p', 'span', 'b', 'font', 'a', 'small']),
    ];
    const entry = () => {
      const text = this.text(this.pick(['ours', 'short', this.chance(0.15) ? 'theirs' : 'ours']));
      return this.wrap(entryTag, onEntry, this.chance(0.3) ? text : this.wrap(bodyTag, onBody, text));
    };
    const title = this.chance(0.4) ? this.pick(this.parts.operatorHeadings) : this.text('short');
    const label = this.chance(0.15) ? ` aria-label="${title}"` : '';
    const body = this.chance(0.25) ? this.text('ours') : this.wrap(listTag, name(), this.some(1, 4, entry).join(''));
    const inner = (this.chance(0.6) ? this.heading(title) : '') + body;
    return this.wrap(this.pick(['div', 'section', 'aside']), name() + label, inner);
  }

  private form(): string {
    const name = () => (this.chance(0.6) ? this.named(this.pick(this.parts.formNames)) : this.plain());
    const title = this.chance(0.5) ? `<h3>${this.pick(this.parts.operatorHeadings)}</h3>` : '';
    const form = this.wrap(
      'form',
      name(),
      `<label>${this.text('short')} <textarea${name()}></textarea></label><button>${this.text('short')}</button>`,
    );
    return title ? this.wrap('div', name(), title + form) : form;
  }

  private heading(text: string, attributes = ''): string {
    const heading = this.wrap('h2', this.plain() + attributes, text);
    return this.chance(0.15) ? this.wrap('header', this.plain(), heading) : heading;
  }

  private containerTags(): [string, string] {
    const tags = this.pick([
      'div div',
      'div div',
      'div article',
      'div p',
      'div span',
      'div blockquote',
      'div details',
      'ul li',
      'ol li',
      'table tr',
    ]);
    return tags.split(' ') as [string, string];
  }

  private wrap(tag: string, attributes: string, inner: string): string {
    // A paragraph cannot hold blocks, and a row holds cells.
    const content =
      tag === 'p' ? inner.replace(/(<\/?)(p|div)\b/g, '$1span') : tag === 'tr' ? `<td>${inner}</td>` : inner;
    return `<${tag}${attributes}>${content}</${tag}>`;
  }

  private named(words: string): string {
    return ` class="${this.spell(words)}${this.chance(0.3) ? ` ${this.fillerNames()}` : ''}"`;
  }

  /** Attributes that say nothing. */
  private plain(): string {
    return this.filler && this.chance(0.7) ? ` class="${this.fillerNames()}"` : '';
  }

  private fillerNames(): string {
    if (this.filler === 1) return this.some(1, 3, () => this.pick(this.parts.utilityNames)).join(' ');
    return this.filler === 2
      ? this.pick(['box', 'row', 'item', 'inner', 'card', 'wrap', 'block', 'panel'])
      : this.pick(['css-', '_', 'sc-']) + this.hash();
  }

  private spell(name: string): string {
    const qualified = this.chance(0.25) ? `${this.pick(this.parts.qualifiers)} ${name}` : name;
    const [first, ...rest] = qualified.split(' ') as [string, ...string[]];
    const words = [first, ...rest];
    const spellings = [
      words.join('-'),
      words.join('-'),
      words.join('_'),
      first + rest.map(capital).join(''),
      words.map(capital).join(''),
      `${this.pick(['c-', 'js-', ''])}${words.join('__')}`,
      `${words.map(capital).join('')}_root__${this.hash()}`,
    ];
    return spellings[this.spelling]!;
  }

  private text(kind: keyof Sentences): string {
    const sentences = this.sentences[kind];
    return sentences.length ? this.pick(sentences).replace(/[<>&"]/g, ' ') : this.hash();
  }

  private hash(): string {
    return this.upTo(36 ** 5).toString(36);
  }

  private some<T>(fewest: number, most: number, make: () => T): T[] {
    return Array.from({ length: fewest + this.upTo(most - fewest + 1) }, make);
  }

  private pick<T>(choices: readonly T[]): T {
    return choices[this.upTo(choices.length)]!;
  }

  private chance(probability: number): boolean {
    return this.random() < probability;
  }

  private upTo(limit: number): number {
    return Math.floor(this.random() * limit);
  }
}
