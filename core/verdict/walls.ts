// Detects captcha pages and consent walls. Real pages have the same widgets and banners, so a page counts as a wall
// only if it has nothing else to read or to fill in.
import { ancestorsOf, type Element, parentOf } from '../parse/tree';
import {
  withAncestors,
  BUTTONS,
  DATA,
  findOutsideMargins,
  MOUNT_POINTS,
  type Passage,
  type ShortPage,
  type Sign,
  totalLengthOf,
  withDescendants,
} from './short-page';

export const MAX_CAPTCHA_TEXT = 1000;
export const MAX_LABEL = 50;
/** A wall links to little more than a privacy policy and an imprint. */
export const MAX_WALL_LINKS = 3;

export const TEXT_FIELDS =
  'textarea, input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset], [type=checkbox], [type=radio])';
export const CHOICES = 'input[type=radio], form select';
/** Selects embedded data, which a contract can read even if the page shows almost nothing. */
const EMBEDDED_DATA = 'script[type*=json]';

/** Selects captcha widgets that need no separate answer field. */
export const CAPTCHA_WIDGETS =
  '[data-sitekey], .g-recaptcha, .h-captcha, .cf-turnstile, altcha-widget, iframe[src*=captcha i], iframe[src*="challenges.cloudflare.com"]';
/** Selects a site's own captcha, which may come with one field for the answer. */
export const CAPTCHA_PUZZLES =
  'form:is([action*=captcha i], [id*=captcha i]), input[name*=captcha i]:not([type=hidden]), img:is([src*=captcha i], [id*=captcha i], [alt*=captcha i]), div:is([id*=captcha i], [class*=captcha i], [id*=turnstile], [class*=geetest])';
export const CAPTCHA_ANSWERS = '[name*=captcha i], [id*=captcha i]';
export const PLAIN_FIELDS = 'input:is(:not([type]), [type=text], [type=number], [type=tel])';
/** Selects invisible captchas and hidden elements, which require no action from the visitor. */
export const UNSEEN_CAPTCHAS =
  '.grecaptcha-badge, [data-size=invisible], button, input[data-sitekey], [hidden], [style*="display:none"], [style*="display: none"]';
export const CAPTCHA_PAGE_CONTENT = `article, th, dd, pre, video, ${EMBEDDED_DATA}`;

/** Enough text for a question and a short explanation. */
export const MAX_UNNAMED_CAPTCHA_TEXT = 400;
/**
 * Matches words that show a text field to have another purpose, such as search. The field's markup, its form's markup
 * and the button's label are tested.
 */
const OTHER_PURPOSE =
  /(?:^|\s)(?:q|s|k|kw|wd)(?:\s|$)|search|query|keyword|\bfind|look.?up|such|cherch|busca|cerca|zoek|szuka|поиск|найти|検索|搜索|검색|mail|subscri|newsletter|user|log.?in|phone|zip|post.?code|qty|quantity|cart|basket|track|coupon|\burl\b/;
const DECORATION = /logo|brand|banner|icon|header|hero/;
const STATIC_IMAGE = /^[^?]*\.(?:png|jpe?g|gif|svg|webp|avif)$/;
/** Matches a file name that looks generated for each visitor. */
const RANDOM_NAME = /(?:^|\/)(?=[^/]*\d)[\da-f-]{6,}\.\w+$/;

export const CONSENT_PAGE_CONTENT = `main, article, table, li, ${MOUNT_POINTS}, ${EMBEDDED_DATA}`;
/** Table headers suggest a page that lists the site's cookies, rather than a wall. */
export const TABLE_HEADERS = 'th';
export const MEDIA = 'img, video, audio, canvas, iframe';
export const DIALOGS = 'dialog, [role=dialog], [role=alertdialog]';
/** Matches the id or class of a consent notice, but not a state class such as `has-cookie-banner`. */
export const NOTICE_NAME = /(?:^|\s)(?!(?:has|no|with|show|tag|category)[-_])\S*(?:cookie|consent|gdpr|cmp|privacy)/;
/**
 * These two patterns are tested on a control's attributes and its form's action, which are usually in English whatever
 * the site's language.
 */
export const AGREEING_MARKUP = /(?<![a-z])(?:accept|agree)(?!able|ment)/;
export const CONSENT_ACTION = /consent|cookie-?wall/;

const anyOf = (stems: string): string => stems.trim().split(/\s+/).join('|').replaceAll('_', ' ');
/** The stems of "cookie" in many languages. Most languages borrow the English word. */
const COOKIE_STEMS = anyOf(`cookie kuki куки кукі колачи бисквитк ciastecz eväste çerez süti kakor kapsl küpsis slapuk
  sīkdat sīkfail kolači piškot vafrakök galetes témoin クッキー 쿠키 คุกกี้ कुकी কুকি کوکی كوكي تعريف_الارتباط עוגיות`);
export const COOKIES = new RegExp(COOKIE_STEMS);
export const CONSENT_TOPIC = new RegExp(
  `${COOKIE_STEMS}|${anyOf(`privac privatsph privatliv consent datenschutz einwillig zustimmung toestemming samtyk
    confidentialit vie_privée prywatno конфиденциальн プライバシー 隐私 隱私 개인정보`)}`,
);
const AGREEING_STEMS = anyOf(`accept(?!able|ed|ance) agree(?!ment) allow i_consent got_it i_understand akzept zustimm
  stimme_zu einverstanden erlaube zulassen annehmen verstanden akkoord toestaan acept aceit accett acconsent concordo
  de_acuerdo d.accord autoris entendi godkänn godta godkend tillad tillåt hyväks salli akcept zgadzam souhlas súhlas
  přijm prija elfogad kabul prihva sprejm nõustu sutink piekrīt приня приним соглас прийн погодж прием прихва αποδ
  αποδέχ συμφων 同意 接受 允许 承諾 許可 동의 수락 허용 ยอมรับ स्वीकार सहमत قبول موافق أوافق پذیر מסכים אישור setuju terima đồng_ý chấp_nhận`);
const CONTINUE_WORDS = anyOf('ok okay yes ja oui continue continuer continuar continua weiter doorgaan ga_verder');
export const AGREEING_LABEL = new RegExp(
  `(?<![a-z])(?:${AGREEING_STEMS})|^(?:${CONTINUE_WORDS})(?:$|[!.,]| (?:with|mit|met|avec|con|to) )`,
);
/** Matches the heading of a cookie policy. Such a page is real content, even if it has an accept button. */
export const POLICY = new RegExp(
  anyOf('polic pol[ií]t[iy][qkc] statement richtlinie erklärung beleid verklaring политик ポリシー 政策'),
);

export function captchaSign(short: ShortPage): Sign | undefined {
  if (totalLengthOf(short.prose) > MAX_CAPTCHA_TEXT) return undefined;
  const find = (selector: string): Element[] => findOutsideMargins(short, selector);
  const [widgets, puzzles] = [find(CAPTCHA_WIDGETS), find(CAPTCHA_PUZZLES)];
  const containers = withAncestors([...widgets, ...puzzles]);
  if (containers.size === 0 || find(CAPTCHA_PAGE_CONTENT).some((element) => !containers.has(element))) return undefined;

  const unseen = withDescendants(short, short.find(UNSEEN_CAPTCHAS));
  const answers = new Set(find(CAPTCHA_ANSWERS));
  const fields = [...find(TEXT_FIELDS), ...find(CHOICES)];
  const others = fields.filter((field) => !answers.has(field));
  const isOneAnswer = widgets.length === 0 && fields.length === 1 && find(PLAIN_FIELDS).length === 1;
  if (others.length > 0 && !isOneAnswer) return undefined;

  // A captcha-like name is not enough. An article about captchas has the word in its images and classes too, and a shop
  // may have an empty container for a captcha.
  const containsText = withAncestors(short.prose.map(({ parent }) => parent));
  const hasFigures = hasNumbers(short);
  const isPuzzle = (element: Element): boolean => {
    if (short.contexts.get(element)!.form) return true;
    return element.name === 'img' ? fields.length > 0 : !containsText.has(element) && !hasFigures;
  };
  const element = [...widgets, ...puzzles.filter(isPuzzle)].find((candidate) => !unseen.has(candidate));
  return element && { code: 'bot-check', evidence: 'it has a captcha, and nothing else to fill in', element };
}

/**
 * Detects a site's own captcha whose markup never says "captcha": one image, one field for the answer, and a button.
 */
export function unnamedCaptchaSign(short: ShortPage): Sign | undefined {
  if (totalLengthOf(short.prose) > MAX_UNNAMED_CAPTCHA_TEXT) return undefined;
  const find = (selector: string): Element[] => findOutsideMargins(short, selector);
  const [answerField, ...otherFields] = [...find(TEXT_FIELDS), ...find(CHOICES)];
  if (
    !answerField ||
    otherFields.length > 0 ||
    !find(PLAIN_FIELDS).includes(answerField) ||
    answerField.attribute('value')
  )
    return undefined;
  const [image, ...otherImages] = find('img').filter((each) => !isDecoration(short, each));
  if (!image || otherImages.length > 0) return undefined;
  const containers = withAncestors([image, answerField]);
  if (find(CAPTCHA_PAGE_CONTENT).some((element) => !containers.has(element))) return undefined;

  const { form } = short.contexts.get(answerField)!;
  const buttons = find(BUTTONS).filter((button) => short.contexts.get(button)!.form === form);
  const purpose = [
    attributeTextOf(answerField, ['name', 'id', 'class', 'placeholder', 'aria-label']),
    attributeTextOf(form, ['action', 'id', 'class', 'role']),
    ...buttons.map((button) => `${attributeTextOf(button, ['value'])} ${short.page.lineOf(button).toLowerCase()}`),
  ];
  if (buttons.length === 0 || purpose.some((words) => OTHER_PURPOSE.test(words))) return undefined;

  // Require two clues, because each alone is common on other pages too.
  const source = attributeTextOf(image, ['src']);
  const clues = [
    !STATIC_IMAGE.test(source) || RANDOM_NAME.test(source),
    !image.attribute('alt')?.trim(),
    form !== undefined && short.contexts.get(image)!.form === form,
    attributeTextOf(form, ['method']) === 'post',
  ];
  if (clues.filter(Boolean).length < 2) return undefined;
  return { code: 'bot-check', evidence: 'it has only an image, a box for an answer and a button', element: image };
}

/**
 * True for a logo, an icon or a tracking pixel. A linked image counts too, unless the link only runs a script, as a
 * captcha's reload link does.
 */
function isDecoration(short: ShortPage, image: Element): boolean {
  const { control, isInHeading } = short.contexts.get(image)!;
  if (isInHeading || (control && !/^(?:#|javascript:)/.test(control.attribute('href') ?? ''))) return true;
  const source = attributeTextOf(image, ['src']).replace(/^data:.*/s, '');
  const names = [
    source,
    attributeTextOf(image, ['alt', 'id', 'class']),
    attributeTextOf(parentOf(image), ['id', 'class']),
  ];
  return DECORATION.test(names.join(' ')) || /^[01]$/.test(image.attribute('width') ?? '');
}

export function consentSign(short: ShortPage): Sign | undefined {
  const onTopic = short.passages.filter(({ control, text }) => !control && CONSENT_TOPIC.test(text));
  if (onTopic.length === 0 || findOutsideMargins(short, TEXT_FIELDS).length > 0) return undefined;
  const heading = short.prose.find(({ isInHeading }) => isInHeading)?.text ?? '';
  if (POLICY.test(heading)) return undefined;

  const namedNotices = new Set([...short.find(DIALOGS), ...[...short.contexts.keys()].filter(isNamedAsNotice)]);
  const inNamedNotices = withDescendants(short, [...namedNotices]);
  const controls = agreeingControlsOf(short);
  const control = controls.find((candidate) => inNamedNotices.has(candidate)) ?? controls[0];
  if (!control) return undefined;

  // The notice is the element that contains both the control and the text about consent. A bare form does not count,
  // because it does not separate the notice from the page.
  const containsTopic = withAncestors(onTopic.map(({ parent }) => parent));
  const ancestors = ancestorsOf(control);
  const notice =
    ancestors.findLast((element) => namedNotices.has(element) && containsTopic.has(element)) ??
    ancestors.find((element) => containsTopic.has(element) && !short.contexts.get(element)!.form);
  if (!notice || hasContentOutside(short, notice)) return undefined;
  if (!namedNotices.has(notice) && short.find(TABLE_HEADERS).length > 0) return undefined;
  const isAboutConsent = namedNotices.has(notice) || CONSENT_TOPIC.test(`${short.title} ${heading}`);
  if (!isAboutConsent && hasOtherSubject(short, onTopic[0]!, controls.at(-1)!)) return undefined;
  return { code: 'consent-wall', evidence: 'it asks for consent, and has nothing else to read', element: control };
}

function attributeTextOf(element: Element | undefined, attributes: string[]): string {
  return attributes
    .map((name) => element?.attribute(name) ?? '')
    .join(' ')
    .toLowerCase();
}

function isNamedAsNotice(element: Element): boolean {
  return !['html', 'body'].includes(element.name) && NOTICE_NAME.test(attributeTextOf(element, ['id', 'class']));
}

function agreeingControlsOf(short: ShortPage): Element[] {
  const labels = new Map<Element, string>();
  for (const { control, text } of short.passages) if (control) labels.set(control, (labels.get(control) ?? '') + text);
  const agreeing = [...short.contexts].filter(([element, { control, form }]) => {
    if (control !== element || element.name === 'select') return false;
    const label = (labels.get(element) ?? attributeTextOf(element, ['value'])).replace(/\s+/g, ' ').trim();
    return (
      (label.length <= MAX_LABEL && AGREEING_LABEL.test(label)) ||
      AGREEING_MARKUP.test(attributeTextOf(element, ['id', 'class', 'name', 'value', 'onclick', 'href'])) ||
      (short.buttons.has(element) && CONSENT_ACTION.test(attributeTextOf(form, ['action'])))
    );
  });
  return agreeing.length > 0 ? agreeing.map(([element]) => element) : adjacentButtonsOf(short);
}

function hasNumbers({ prose }: ShortPage): boolean {
  return prose.some(({ text }) => /\d/.test(text));
}

/**
 * Finds adjacent buttons, whatever their labels, on a page that mentions cookies. A cookie recipe is ruled out by its
 * numbers, or by "cookies" in a heading.
 */
function adjacentButtonsOf(short: ShortPage): Element[] {
  const mentions = short.prose.filter(({ text }) => COOKIES.test(text));
  if (mentions.length === 0 || mentions.some(({ isInHeading }) => isInHeading)) return [];
  if (hasNumbers(short) || findOutsideMargins(short, DATA).length > 0) return [];
  const buttons = [...short.buttons].filter((button) => !short.contexts.get(button)!.isInMargin);
  return buttons.filter((button, index) => index > 0 && parentOf(buttons[index - 1]!) === parentOf(button));
}

/**
 * True if the page has real content outside the notice. A wall may still have a logo or a heading, and the site's
 * margins.
 */
function hasContentOutside(short: ShortPage, notice: Element): boolean {
  const [inside, containers] = [withDescendants(short, [notice]), withAncestors([notice])];
  const isOutside = (element: Element): boolean => !inside.has(element) && !containers.has(element);
  const outside = short.passages.filter(({ parent }) => !inside.has(parent));
  const passages = outside.filter(({ isInMargin, text }) => !isInMargin && !text.includes('©'));
  if (passages.some(({ control, isInHeading }) => !control && !isInHeading)) return true;
  if (findOutsideMargins(short, CONSENT_PAGE_CONTENT).some(isOutside)) return true;

  const links = new Set(passages.map(({ control }) => control).filter((control) => control?.name === 'a'));
  const headings = new Set(passages.filter(({ isInHeading }) => isInHeading).map(({ block }) => block));
  const headingAndMediaCount = headings.size + findOutsideMargins(short, MEDIA).filter(isOutside).length;
  if (links.size > MAX_WALL_LINKS || (headingAndMediaCount > 1 && !CONSENT_TOPIC.test(short.title))) return true;
  // A banner with no heading but with the site's margins around it is an ordinary page that happens to be empty.
  return !short.passages.some(({ isInHeading }) => isInHeading) && outside.some(({ isInMargin }) => isInMargin);
}

/**
 * True if there is prose before the consent text, or a heading after the last control. Used when no element marks the
 * notice.
 */
function hasOtherSubject(short: ShortPage, firstOnTopic: Passage, lastControl: Element): boolean {
  const start = short.passages.findIndex(({ block }) => block === firstOnTopic.block);
  const end = short.passages.findLastIndex(({ control }) => control === lastControl);
  const prose = new Set(short.prose);
  return short.passages.some(
    (passage, index) => prose.has(passage) && (passage.isInHeading ? end >= 0 && index > end : index < start),
  );
}
