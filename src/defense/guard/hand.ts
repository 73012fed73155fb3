// Real mouse and keyboard input for one allowed control, sent only where that control would receive it.

import type { LiveElement } from '../../snapshot/live/capture.js';
import { focus, knockOn, type Point, reachablePoints, scrollTo, setValue } from '../../snapshot/live/in-page/input.js';
import { attribute } from '../../snapshot/model.js';
import { covered, Refusal } from './refusal.js';
import type { View } from './view.js';

/** Sends input, unless the action's time has run out. */
export type Send = <T>(input: () => Promise<T>) => Promise<T>;

const UNTYPED = /^(range|color|date|time|datetime-local|month|week)$/i;

const unfit = (what: string) => new Refusal('unfit', `This control ${what}.`);

export class Hand {
  constructor(
    private readonly view: View,
    private readonly control: LiveElement,
    private readonly send: Send,
    /** Called once the control may be activated, as opposed to pointed at or typed in. */
    private readonly activating: () => void,
  ) {}

  private get world() {
    return this.control.document.world;
  }

  async click(clickCount = 1): Promise<void> {
    if (attribute(this.control, 'disabled') !== undefined) throw unfit('is disabled');
    await this.checkKnockOn(false);
    const { x, y } = await this.aim();
    await this.send(() => this.view.page.mouse.click(x, y, { clickCount }));
  }

  async hover(): Promise<void> {
    const { x, y } = await this.aim();
    await this.send(() => this.view.page.mouse.move(x, y));
  }

  async setChecked(checked: boolean): Promise<void> {
    const now = this.control.facts?.checked ?? attribute(this.control, 'aria-checked') === 'true';
    if (now !== checked) await this.click();
  }

  async select(values: string[]): Promise<void> {
    if (!(await this.send(() => this.world.call(setValue, this.control.id, values)))) throw unfit('has no such value');
  }

  async type(given: string, { submit = false, slowly = false }): Promise<void> {
    // In a one-line field, even an inserted line break sends the form.
    const text = this.control.tag === 'input' ? given.replace(/[\r\n]+/g, ' ') : given;
    const { keyboard } = this.view.page;
    if (submit) await this.checkKnockOn(true);
    if (UNTYPED.test(attribute(this.control, 'type') ?? '')) await this.select([text]);
    else {
      if (!(await this.world.call(focus, this.control.id, true))) throw unfit('takes no text');
      if (!text) await this.key(() => keyboard.press('Delete'));
      for (const part of slowly || !text ? text : [text]) {
        // As keys, a line break may send a message and a tab would leave the field.
        await this.key(() => (slowly && !/\p{Cc}/u.test(part) ? keyboard.type(part) : keyboard.insertText(part)));
      }
    }
    if (!submit) return;
    await this.world.call(focus, this.control.id, false);
    await this.key(() => keyboard.press('Enter'));
  }

  async press(key: string): Promise<void> {
    if (key === 'Enter' || key === 'Space') await this.checkKnockOn(key === 'Enter');
    await this.key(() => this.view.page.keyboard.press(key));
  }

  private async key(input: () => Promise<void>): Promise<void> {
    if ((await this.view.focused()) !== this.control) throw covered();
    await this.send(input);
  }

  private async checkKnockOn(enter: boolean): Promise<void> {
    const { ids, postsUnseen } = await this.world.call(knockOn, this.control.id, enter);
    if (postsUnseen || !ids.every((id) => this.view.refOf(this.view.find(this.control.document, id)))) {
      throw new Refusal('denied', 'This would also use a control or send a form that the task does not call for.');
    }
    this.activating();
  }

  /** A point of the viewport at which the control is on top, in its own frame and in each frame around it. */
  private async aim(scroll = false): Promise<Point> {
    if (scroll) await this.world.call(scrollTo, this.control.id);
    let points = await this.world.call(reachablePoints, this.control.id, this.view.offLimitsIn(this.control));
    for (let frame = this.control; (frame = frame.document.root.parent as LiveElement); ) {
      points = await frame.document.world.call(reachablePoints, frame.id, [], points);
    }
    if (!points[0] && scroll) throw covered();
    return points[0] ?? this.aim(true);
  }
}
