import tlds from 'tlds' with { type: 'json' };
import type { Range } from '../../../../core/range.ts';
import { utf8Length } from '../../../../core/text.ts';
import { matchAt, skip, skipBack } from '../../../../sim/markup/scan.ts';
import { firstComers, type Entity, type EntityType } from '../../../../sim/rich-text.ts';
import { inTelegramOrder } from './nesting.ts';

/** Spaces and general punctuation, except joiners and dashes, end every part of an address. */
const BREAK = String.raw`\p{Z}\u2000-\u200b\u200e\u200f\u2016-\u206f`;
const HOST_CHARACTER = String.raw`[\w.~\-]|[^\0-\xbf${BREAK}]`;

const IN_HOST = new RegExp(HOST_CHARACTER, 'u');
const IN_USER = new RegExp(String.raw`[^${BREAK}\n<>"«»/[\]{}()'\x60@]`, 'u');
const IN_SCHEME = /[a-zA-Z\d+-]|[^\0-\x7f\p{Z}]/u;
const HOST_AND_USER = new RegExp(`(?:${HOST_CHARACTER}|@)*`, 'uy');
const PORT = /:0*([1-9]\d*)/y;
const PATH = new RegExp(String.raw`[/?#][^${BREAK}\n<>"«»]*`, 'uy');
const INNER_DOT = /\.(?=[^ \n])/g;
const SCHEME = /(?:(?<!^s)http|https|(?<!^[st])ftp|tonsite)$/i;
const ENDS_IN_WORD = /[\p{L}\p{N}_/#@]$/u;

const SENTENCE_PUNCTUATION = ".:;,('?!`";

/** Stretches around a dot that have the shape of an address. Their hosts are still to be checked. */
function* urlCandidates(text: string): Generator<Range> {
  let floor = 0;
  for (let dot; (dot = matchAt(INNER_DOT, text, floor)?.index) !== undefined;) {
    const hostEnd = skip(HOST_AND_USER, text, dot);
    const end = skipBack('.', text, pathEnd(text, portEnd(text, hostEnd)), dot + 1);
    // An address cannot begin inside the candidate before it.
    const start = startOf(text.slice(floor, dot), text.slice(dot, hostEnd).includes('@'));
    if (start === undefined) {
      floor = text.lastIndexOf('.', end - 1) + 1;
    } else {
      if (end > dot + 1) yield { start: floor + start, end };
      floor = skip(/\.*/y, text, end);
    }
  }
}

function pathEnd(text: string, at: number): number {
  const end = skipBack(SENTENCE_PUNCTUATION, text, skip(PATH, text, at), at + 1);
  return text[at] === '/' || end > at + 1 ? end : at;
}

function portEnd(text: string, at: number): number {
  const port = matchAt(PORT, text, at);
  return port && Number(port[1]) <= 65535 ? at + port[0].length : at;
}

/** Where the address begins in the text before its first dot, unless that text rules it out. */
function startOf(head: string, isDotInUser: boolean): number | undefined {
  let start = runStart(isDotInUser ? IN_USER : IN_HOST, head, head.length);
  if (head[start - 1] === '@') {
    const at = start - 1;
    start = runStart(IN_USER, head, at);
    if (isDotInUser || start === at) return undefined;
  }
  const before = head.slice(0, start);
  if (!before.endsWith('://')) {
    return ENDS_IN_WORD.test(before.slice(-2)) ? undefined : start;
  }
  const schemeEnd = start - '://'.length;
  const scheme = SCHEME.exec(head.slice(runStart(IN_SCHEME, head, schemeEnd), schemeEnd));
  return scheme ? schemeEnd - scheme[0].length : undefined;
}

function runStart(character: RegExp, text: string, end: number): number {
  let start = end;
  while (start > 0 && character.test(text.charAt(start - 1))) start--;
  return start;
}

const TOP_LEVEL_DOMAINS = new Set([...tlds, 'onion', 'ton']);

const MENTION = /(?<![\p{L}\p{N}_])@(\w{3,32})(?![\p{L}\p{N}_])/gu;
const SHORT_USERNAMES = new Set(['gif', 'nft', 'pic', 'ufc', 'vid']);
const APP_LINK = /(?<=(tg|ton|(?<=tons)ite)):\/\/[\w-]{1,253}/gi;
const EMAIL =
  /^(?:mailto:)?((?:[\w-]{0,26}[.+]){0,10}[\w-]{1,35}@(?:(?:[a-zA-Z\d][\w-]{0,28})?[a-zA-Z\d]\.){1,6}[a-zA-Z]{2,8})$/;
const ADDRESS = /^((?:https?|ftp|tonsite):\/\/)?(?:[^/?#@]*@)?([^/?#]*)(.*)$/is;
const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;
const LOOKALIKE_HOST = 'teiegram.org';

/** The addresses and user names that Telegram links by itself in plain text. */
export function findAutolinks(text: string): Entity[] {
  return firstComers(inTelegramOrder([...mentions(text), ...appLinks(text), ...addresses(text)]));
}

function* mentions(text: string): Generator<Entity> {
  if (!text.includes('@')) return;
  for (const { 0: whole, 1: name = '', index } of text.matchAll(MENTION)) {
    if (name.length > 3 || SHORT_USERNAMES.has(name.toLowerCase())) {
      yield entity('mention', { start: index, end: index + whole.length });
    }
  }
}

function* appLinks(text: string): Generator<Entity> {
  if (!text.includes('://')) return;
  for (let end = 0, link; (link = matchAt(APP_LINK, text, end));) {
    end = pathEnd(text, link.index + link[0].length);
    yield entity('url', { start: link.index - (link[1]?.length ?? 0), end });
    // TDLib does not search so short a remainder.
    if (text.length - end <= 5) return;
  }
}

function* addresses(text: string): Generator<Entity> {
  for (const { start, end } of urlCandidates(text)) {
    const candidate = text.slice(start, end);
    const email = EMAIL.exec(candidate)?.[1];
    const [, scheme, host = '', path = ''] = ADDRESS.exec(candidate) ?? [];
    if (email) yield entity('email', { start: end - email.length, end });
    else if (isHost(host.replace(/:[^:]*$/, ''), scheme !== undefined)) {
      yield entity('url', { start, end: end - path.length + balancedLength(path) });
    }
  }
}

function isHost(host: string, hasScheme: boolean): boolean {
  if (/^[\d.]*$/.test(host)) return IPV4.test(host);
  // Most candidates are code, such as `user.name`, and fail here.
  if (!isDomain(host.slice(host.lastIndexOf('.') + 1), hasScheme)) return false;
  const labels = host.split('.');
  const name = labels.at(-2);
  if (name === undefined || name.includes('_')) return false;
  return labels.every(isLabel) && host.toLowerCase() !== LOOKALIKE_HOST;
}

function isLabel(label: string): boolean {
  return label !== '' && !label.endsWith('-') && utf8Length(label) < 64;
}

function isDomain(tld: string, hasScheme: boolean): boolean {
  if (tld.startsWith('xn--')) return /^xn--[a-zA-Z\d]{2,}$/.test(tld);
  if (hasScheme) return /^[^_-]{2,}$/u.test(tld);
  // `end.It` is two sentences without a space, while `END.IT` is an address.
  const lower = tld.toLowerCase();
  const isCapitalised = lower !== tld && lower.slice(1) === tld.slice(1);
  return !isCapitalised && TOP_LEVEL_DOMAINS.has(lower);
}

/** A path ends before a bracket that it did not open. */
function balancedLength(path: string): number {
  const depths = [0, 0, 0];
  let end = path.length;
  for (const { 0: bracket, index } of path.matchAll(/[()[\]{}]/g)) {
    const place = '()[]{}'.indexOf(bracket);
    const depth = (depths[place >> 1] ?? 0) + (place % 2 === 0 ? 1 : -1);
    depths[place >> 1] = depth;
    if (depth >= 0) continue;
    end = index;
    break;
  }
  return skipBack(SENTENCE_PUNCTUATION, path, end);
}

function entity(type: EntityType, { start, end }: Range): Entity {
  return { type, offset: start, length: end - start };
}
