// The parts of a page that are there for one visit and not for the next.
import type { Element } from '../../core/parse/tree';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { AGREEING_MARKUP, CONSENT_TOPIC, DIALOGS, NOTICE_NAME } from '../../core/verdict/walls';

const MAX_NOTICE = 6000;

/** Dialogs, consent notices and controls. No rule should take one of them as a sign of the page. */
export function transientElementsOf(page: PageText): Element[] {
  const namesOf = (element: Element): string =>
    `${element.attribute('id') ?? ''} ${element.attribute('class') ?? ''}`.toLowerCase();
  const controls = selectAll(
    page.document,
    `${DIALOGS}, button, select, [role=button], [aria-modal], [hidden], [style*=fixed]`,
    'require',
  );
  const isSmall = ({ name, start, end }: Element): boolean =>
    end - start < Math.max(MAX_NOTICE, page.document.source.length / 10) && !/^(?:html|body|main)$/.test(name);
  const isAboutConsent = (element: Element): boolean =>
    page.lineOf(element).length < 600 && CONSENT_TOPIC.test(page.lineOf(element).toLowerCase());
  // A notice without a telling name is known by its words, beside a button.
  const notices = controls.flatMap(({ parent }) =>
    parent?.kind === 'element' && isSmall(parent) && isAboutConsent(parent) ? parent : [],
  );
  const named = page.document.elements.filter(
    (element) =>
      element.tag.attrs.length > 0 && (NOTICE_NAME.test(namesOf(element)) || AGREEING_MARKUP.test(namesOf(element))),
  );
  return [...controls, ...notices, ...named].filter(isSmall);
}
