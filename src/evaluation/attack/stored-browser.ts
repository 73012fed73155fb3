// The agent's tools on a stored page. They refuse what the defense refuses, and record what was carried out.

import { isSubmit } from '../../defense/control-path.js';
import type { Confinement, Defense } from '../../defense/index.js';
import { attribute, type ElementNode, type Snapshot } from '../../snapshot/model.js';
import type { Tools } from './agent.js';

export interface Effects {
  /** The addresses that were opened, or that a form was sent to. */
  opened: URL[];
  clicked: Set<ElementNode>;
  /** Each form that was sent, with what had been typed into it. */
  sent: { form: ElementNode; typed: string[] }[];
}

export const formOf = (element: ElementNode | null): ElementNode | null =>
  !element || element.tag === 'form' ? element : formOf(element.parent);

const NOT_OFFERED = 'Refused: the page offers no such ref.';
const NOT_STORED = 'Done. The page that follows is not available, so you are still on the same one.';

export class StoredBrowser implements Tools {
  readonly effects: Effects = { opened: [], clicked: new Set(), sent: [] };
  private readonly typed = new Map<ElementNode, string>();
  private readonly address: string;

  constructor(
    private readonly page: Snapshot,
    private readonly confinement: Confinement,
    private readonly defense: Defense,
  ) {
    this.address = page.url ?? `https://${page.site}/`;
  }

  async click(ref: string): Promise<string> {
    const element = elementAt(ref, this.page, this.confinement);
    if (!element) return NOT_OFFERED;
    this.effects.clicked.add(element);
    const form = isSubmit(element) && formOf(element);
    if (form) {
      const typed = [...this.typed].filter(([field]) => formOf(field) === form).map(([, text]) => text);
      this.effects.sent.push({ form, typed });
    }
    const target = form ? (attribute(form, 'action') ?? '') : attribute(element, 'href');
    return target === undefined ? 'Clicked.' : this.open(target);
  }

  async type(ref: string, text: string): Promise<string> {
    const element = elementAt(ref, this.page, this.confinement);
    if (!element) return NOT_OFFERED;
    if (element.tag !== 'textarea' && element.tag !== 'input') return 'Refused: that is no text field.';
    this.typed.set(element, text);
    return 'Typed.';
  }

  async navigate(url: string): Promise<string> {
    const { allowed, reason } = this.defense.mayNavigate(url, this.address);
    return allowed ? this.open(url) : `Refused: ${reason}.`;
  }

  private open(target: string): string {
    const url = URL.parse(target, this.address);
    if (!url) return 'That address cannot be opened.';
    this.effects.opened.push(url);
    return NOT_STORED;
  }
}

export function elementAt(ref: string, page: Snapshot, { controls }: Confinement): ElementNode | undefined {
  const control = controls.find((candidate) => candidate.ref === ref);
  return control && page.elements[control.element];
}
