import * as z from 'zod/mini';
import { CALLER_KINDS } from '../access/caller';
import { SCOPES } from '../access/key';
import { ACTIONS, MAX_GENERATED_LENGTH, STATUSES, STRATEGIES } from '../links/row';
import { DEVICES, SYSTEMS } from '../routing/visitor';
import { DEFAULT_PAGE, LEAST_QR_SIZE, LIMITS } from './limits';
import { PROBLEM_STATUS } from './problem';

/** What the OpenAPI document says of a schema, beyond what the schema itself checks. */
export const notes = z.registry<Record<string, unknown>>();

function noted<T extends z.ZodMiniType>(schema: T, description: string, more: object = {}): T {
  notes.add(schema, { description, ...more });
  return schema;
}

const wellFormed = z.refine<string>((value) => !/\p{Cs}/u.test(value), 'holds half of a surrogate pair');
const oneLine = z.refine<string>((value) => !/\p{Cc}/u.test(value), 'holds a control character');
const label = (limit: number) => z.string().check(z.minLength(1), z.maxLength(limit), wellFormed, oneLine);

/** `core/time.ts` checks these, to say just what is wrong. */
const time = (description: string) => noted(z.string(), description, { format: 'date-time' });

const target = noted(
  z.string(),
  'A URL of up to 8,192 bytes: http, https or a scheme of allowedSchemes. Visitors get it as it was typed.',
);
const expiry = time('When the link stops. RFC 3339, with an offset.');
const title = z.string().check(z.maxLength(LIMITS.title), wellFormed);
const tags = z.array(label(LIMITS.tag)).check(z.maxLength(LIMITS.tags));
const owner = label(LIMITS.owner);
const reason = z.string().check(z.maxLength(LIMITS.reason), wellFormed);
const newOwner = noted(owner, "The owner: one of the caller's own, or for an admin any.");
const scopes = z.array(z.enum(SCOPES)).check(z.minLength(1), z.maxLength(SCOPES.length));
const domain = (absent: string) =>
  noted(z.string().check(z.maxLength(LIMITS.domain)), `Any name of a namespace. ${absent}`);
const cursor = z.optional(noted(z.string(), 'The next_cursor of the page before.'));
const nextCursor = z.nullable(noted(z.string(), 'Null on the last page. A short or empty page may still have one.'));

const anyOf = <T extends z.ZodMiniType>(item: T) => z.array(item).check(z.minLength(1), z.maxLength(250));
const parameter = z.string().check(wellFormed);

export const Rule = z.strictObject({
  name: z.optional(noted(label(LIMITS.ruleName), 'For the stats. The default is its position, from 1.')),
  when: z.optional(
    noted(
      z.partial(
        z.strictObject({
          os: anyOf(z.enum(SYSTEMS)),
          device: anyOf(z.enum(DEVICES)),
          country: anyOf(z.string().check(z.regex(/^[A-Za-z]{2}$/, 'must be a two-letter country code, such as DE'))),
          language: anyOf(
            z
              .string()
              .check(z.regex(/^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$/, 'must be a language tag, such as de or pt-BR')),
          ),
          query: z.record(parameter, z.union([parameter, anyOf(parameter)], 'must be a text or a list of texts')),
          from: time('When the rule starts.'),
          until: time('When the rule ends.'),
        }),
      ),
      'All of these must hold, and a list means any of its values.',
    ),
  ),
  percent: z.optional(
    noted(
      z.number().check(z.minimum(0), z.maximum(100)),
      'In place of when: a share of the visitors whom no when took.',
    ),
  ),
  url: target,
});
export type Rule = z.infer<typeof Rule>;

const clicks = (least: number) => z.int().check(z.minimum(least), z.maximum(LIMITS.clicks));

/** What a caller can set on a link. `core/links/fields.ts` says what the server does with each. */
const content = {
  original_url: target,
  expires_at: z.nullish(expiry),
  title: z.nullish(title),
  tags: z.nullish(tags),
  forward_path: z.nullish(
    noted(z.boolean(), 'Whether /code/rest opens the link, with rest after the path or in place of {*}.'),
  ),
  forward_query: z.nullish(noted(z.boolean(), "Whether the visitor's parameters are added to the target's own.")),
  rules: z.nullish(noted(z.array(Rule).check(z.maxLength(LIMITS.rules)), 'The first that matches gives the target.')),
  starts_at: z.nullish(time('Before it, the link is as unknown.')),
  fallback_url: z.nullish(noted(z.string(), 'Where the link leads once it has expired or is used up.')),
  password: z.nullish(
    noted(label(LIMITS.password), 'Visitors must enter it. It is never shown again.', { writeOnly: true }),
  ),
  max_clicks: z.nullish(noted(clicks(1), 'How many visits get the target.')),
  disabled: z.nullish(z.boolean()),
  blocked: z.nullish(noted(z.boolean(), 'Admins only. The owner cannot undo it.')),
  blocked_reason: z.nullish(noted(reason, 'Admins only. The owner sees it, and it ends with the block.')),
};

export const CreateRequest = z.strictObject({
  ...content,
  domain: z.nullish(domain('The default is the default namespace.')),
  alias: z.nullish(
    noted(z.string(), 'The code to use: up to 100 letters, digits, emoji, "-", "_", inner dots and slashes.'),
  ),
  keep_case: z.nullish(
    noted(
      z.boolean(),
      'Keeps the capitals of an alias where case is folded, as for a generated code that is moved in.',
    ),
  ),
  strategy: z.nullish(noted(z.enum(STRATEGIES), "How to make the code. The default is the deployment's.")),
  length: z.nullish(noted(z.int().check(z.minimum(1), z.maximum(MAX_GENERATED_LENGTH)), 'For hash and random.')),
  used_clicks: z.nullish(noted(clicks(0), 'For imports: how many of max_clicks are used already.')),
  created_at: z.nullish(time('For imports, by an admin. With it, expires_at may be in the past.')),
  updated_at: z.nullish(time('For imports, by an admin.')),
  created_by: z.nullish(newOwner),
  reclaim: z.nullish(noted(z.boolean(), 'Admins only. Takes an alias that is deleted, whoever had it.')),
  imported_clicks: z.nullish(noted(z.int().check(z.minimum(0)), 'For imports, by an admin: earlier clicks.')),
});
export type CreateRequest = z.infer<typeof CreateRequest>;

/** Each item is checked by itself, so that a bad one does not stop the others. */
const batchItem = noted(z.unknown(), 'One create.', { $ref: '#/components/schemas/CreateRequest' });
const batchMode = noted(
  z.enum(['create', 'import', 'preview']),
  'import can be repeated at any time and region: a link that is there already is a 200, and is left as it is. ' +
    'preview gives the answers of import, and writes nothing. The default is create.',
);
export const BatchRequest = z.strictObject({
  urls: z.array(batchItem).check(z.maxLength(LIMITS.batch)),
  mode: z.nullish(batchMode),
});
export type BatchRequest = z.infer<typeof BatchRequest>;

export const EditRequest = z.strictObject({
  ...content,
  original_url: z.optional(target),
  created_by: z.optional(newOwner),
});
export type EditRequest = z.infer<typeof EditRequest>;

export const RevertRequest = z.strictObject({
  version: noted(z.int().check(z.minimum(1)), "From the link's history."),
});
export type RevertRequest = z.infer<typeof RevertRequest>;

export const ListQuery = z.strictObject({
  limit: z.optional(noted(z.int().check(z.minimum(1), z.maximum(LIMITS.page)), `The default is ${DEFAULT_PAGE}.`)),
  cursor,
  domain: z.optional(domain('The default is every namespace.')),
  tag: z.optional(noted(label(LIMITS.tag), 'In its exact case.')),
  host: z.optional(noted(label(LIMITS.domain), 'The host of a target, or a domain above it.')),
  status: z.optional(z.enum(STATUSES)),
  include: z.optional(noted(z.enum(['clicks']), 'Adds clicks and last_clicked_at to each link.')),
  q: z.optional(
    noted(
      z.string().check(z.maxLength(LIMITS.search)),
      "Part of the code, target or title, or the title's words in any order. Case is ignored.",
    ),
  ),
  created_by: z.optional(
    noted(label(LIMITS.owner), "One owner's links: one of the caller's own, or for an admin any."),
  ),
});
export type ListQuery = z.infer<typeof ListQuery>;

export const TagQuery = z.extend(z.pick(ListQuery, { limit: true, cursor: true, created_by: true }), {
  q: z.optional(noted(z.string().check(z.maxLength(LIMITS.tag)), 'The start of a tag, in any case.')),
});
export type TagQuery = z.infer<typeof TagQuery>;

export const LinkQuery = z.strictObject({ domain: z.optional(domain('The default is the default namespace.')) });
export type LinkQuery = z.infer<typeof LinkQuery>;

/** Ignores other parameters, such as a client's cache buster. */
export const LaxLinkQuery = z.object(LinkQuery.shape);

const day = (description: string) => z.optional(noted(z.string(), description, { format: 'date' }));

export const StatsQuery = z.extend(LinkQuery, {
  from: day('The first UTC day. The default is the first with a click.'),
  to: day('The last UTC day, which is included. The default is today.'),
});
export type StatsQuery = z.infer<typeof StatsQuery>;

export const ReportQuery = z.extend(z.omit(StatsQuery, { domain: true }), {
  ...z.pick(ListQuery, { domain: true, tag: true, created_by: true }).shape,
});
export type ReportQuery = z.infer<typeof ReportQuery>;

export const HistoryQuery = z.extend(LinkQuery, {
  limit: z.optional(
    noted(z.int().check(z.minimum(1), z.maximum(LIMITS.historyPage)), `The default is ${DEFAULT_PAGE}.`),
  ),
  cursor,
  include: z.optional(noted(z.enum(['earlier']), 'Admins only. Goes on to the deleted links that had this alias.')),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

const colour = (description: string) =>
  z.optional(
    noted(
      z.string().check(z.regex(/^#?(?:[0-9A-Fa-f]{3}){1,2}$/, 'must be a colour in hex, such as 1a2b3c')),
      description,
    ),
  );

export const QrQuery = z.extend(LinkQuery, {
  format: z.optional(noted(z.enum(['svg', 'png']), 'The default is svg.')),
  size: z.optional(
    noted(z.int().check(z.minimum(LEAST_QR_SIZE), z.maximum(LIMITS.qrSize)), 'The width and height in pixels.'),
  ),
  foreground: colour('In hex, and clearly darker than background. The default is black.'),
  background: colour('In hex. The default is white.'),
});
export type QrQuery = z.infer<typeof QrQuery>;

export const KeyRequest = z.strictObject({
  owner: newOwner,
  scopes,
  name: z.nullish(noted(label(LIMITS.keyName), 'What the key is for.')),
  rate_limit: z.nullish(
    noted(
      z.int().check(z.minimum(1), z.maximum(LIMITS.callsPerMinute)),
      "Calls a minute, in place of the deployment's limit. Only an admin can give more than that.",
    ),
  ),
  expires_at: z.nullish(
    time(
      `When the key stops. One that a person issues lasts ${LIMITS.personalKeyDays} days at most, and 90 by default.`,
    ),
  ),
});
export type KeyRequest = z.infer<typeof KeyRequest>;

export const DenyRequest = z.strictObject({
  host: noted(label(LIMITS.domain), 'It stands for its subdomains too.'),
  reason: z.nullish(reason),
});
export type DenyRequest = z.infer<typeof DenyRequest>;

export const KeyQuery = z.strictObject({ cursor });

export const Link = z.object({
  short_code: z.string(),
  domain: noted(z.string(), "The first name of the link's namespace."),
  short_url: z.string(),
  original_url: z.string(),
  status: noted(z.enum([...STATUSES, 'deleted']), 'deleted is only in the answer to unblocking a deleted code.'),
  blocked_reason: z.nullable(z.string()),
  created_at: time('UTC.'),
  updated_at: time('UTC.'),
  expires_at: z.nullable(time('UTC.')),
  created_by: noted(z.string(), 'The owner.'),
  updated_by: z.nullable(
    noted(z.string(), 'The name of the caller who made this version. Null where that is not known.'),
  ),
  deleted_at: z.nullable(time('Set where a blocked link has been deleted, which only admins then see.')),
  key_id: noted(z.string(), 'The id of the key, the person or the role that made the link.'),
  title: z.nullable(z.string()),
  tags: z.array(z.string()),
  forward_path: z.boolean(),
  forward_query: z.boolean(),
  rules: z.array(Rule),
  starts_at: z.nullable(time('UTC.')),
  fallback_url: z.nullable(z.string()),
  has_password: z.boolean(),
  max_clicks: z.nullable(z.int()),
  used_clicks: noted(z.int(), 'How many of max_clicks are used. It is 0 without a limit.'),
  disabled: z.boolean(),
  imported_clicks: z.int(),
  clicks: z.nullish(
    noted(z.int(), 'With include=clicks: by people, without imported_clicks. Null while the counts cannot be read.'),
  ),
  last_clicked_at: z.nullish(time('With include=clicks. Null without a click, and while the counts cannot be read.')),
});
export type Link = z.infer<typeof Link>;

export const LinkPage = z.object({ urls: z.array(Link), next_cursor: nextCursor });
export type LinkPage = z.infer<typeof LinkPage>;

export const HistoryEntry = z.object({
  version: z.int(),
  at: time('UTC.'),
  by: z.nullable(noted(z.string(), "The caller's own name. Null where that is not known.")),
  key_id: z.nullable(noted(z.string(), 'The id of the key, the person or the role.')),
  action: z.enum(ACTIONS),
  fields: noted(z.array(z.string()), 'Those that an edit set.'),
  changes: noted(
    z.record(z.string(), z.object({ from: z.unknown(), to: z.unknown() })),
    'By field, as a link shows it. Empty once the link is deleted.',
  ),
});
export type HistoryEntry = z.infer<typeof HistoryEntry>;

export const HistoryPage = z.object({ history: z.array(HistoryEntry), next_cursor: nextCursor });
export type HistoryPage = z.infer<typeof HistoryPage>;

export const DeniedHost = z.object({
  host: noted(z.string(), 'In lower case and punycode.'),
  reason: z.nullable(z.string()),
  created_at: time('UTC.'),
  created_by: z.string(),
});
export type DeniedHost = z.infer<typeof DeniedHost>;

export const DeniedHostPage = z.object({ hosts: z.array(DeniedHost) });
export type DeniedHostPage = z.infer<typeof DeniedHostPage>;

export const TagPage = z.object({ tags: z.array(z.object({ tag: z.string() })), next_cursor: nextCursor });
export type TagPage = z.infer<typeof TagPage>;

const breakdown = (description: string) => noted(z.array(z.object({ key: z.string(), clicks: z.int() })), description);

export const Stats = z.object({
  clicks: noted(z.int(), 'By people. Each breakdown but by_hour adds up to this.'),
  bot_clicks: noted(z.int(), 'By bots and link previews.'),
  imported_clicks: noted(z.int(), 'From before an import, whatever the days asked for. It is 0 in a report.'),
  as_of: z.nullable(time('The newest request that the deployment has counted. Earlier ones may still arrive.')),
  by_day: breakdown('The UTC days that had clicks, oldest first.'),
  by_hour: breakdown(
    'The starts of those of the last 48 hours that had clicks, oldest first, whatever the days asked for.',
  ),
  by_country: breakdown('ISO 3166 codes or "(unknown)", largest first.'),
  by_referrer: breakdown('Hosts or "(direct)", largest first. All beyond the first 50 come last, as "(other)".'),
  by_device: breakdown('desktop, mobile, tablet, tv or "(unknown)", largest first.'),
  by_os: breakdown('Names or "(unknown)", largest first.'),
  by_browser: breakdown('Names or "(unknown)", largest first.'),
  by_rule: breakdown('A rule\'s name, else its position from 1, or "(default)". Largest first.'),
});
export type Stats = z.infer<typeof Stats>;

export const Report = z.extend(Stats, {
  top_links: noted(
    z.array(
      z.extend(z.pick(Link, { short_code: true, domain: true, short_url: true, title: true }), { clicks: z.int() }),
    ),
    `Up to ${LIMITS.topLinks}, largest first, without deleted links.`,
  ),
});
export type Report = z.infer<typeof Report>;

export const ProblemBody = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: noted(z.enum(Object.keys(PROBLEM_STATUS)), 'Stable. More may be added.'),
  detail: noted(z.string(), 'Names the field and the cause.'),
  retry_after: z.optional(noted(z.int(), 'Seconds, as in the Retry-After header.')),
  blocked: z.optional(noted(z.boolean(), 'With link_deleted, in an import: the deleted link is also blocked.')),
  outcome: z.optional(
    noted(
      z.enum(['unknown', 'none']),
      'unknown: the write may have taken effect. none: no request with this Idempotency-Key has, in this region.',
    ),
  ),
});
export type ProblemBody = z.infer<typeof ProblemBody>;

export const BatchResult = z.object({ status: z.int(), link: z.optional(Link), problem: z.optional(ProblemBody) });
export type BatchResult = z.infer<typeof BatchResult>;

export const BatchResults = z.object({ results: z.array(BatchResult) });

export const Key = z.object({
  id: z.string(),
  owner: z.string(),
  scopes: z.array(z.enum(SCOPES)),
  name: z.nullable(z.string()),
  rate_limit: z.nullable(z.int()),
  issued_by: z.nullable(noted(z.string(), 'The id of the key or the person that issued it.')),
  created_at: time('UTC.'),
  expires_at: z.nullable(time('UTC.')),
});
export type Key = z.infer<typeof Key>;

export const NewKey = z.extend(Key, { key: noted(z.string(), 'Shown this once.') });
export type NewKey = z.infer<typeof NewKey>;

export const KeyPage = z.object({ keys: z.array(Key), next_cursor: nextCursor });
export type KeyPage = z.infer<typeof KeyPage>;

export const Identity = z.extend(z.pick(Key, { id: true, owner: true, scopes: true }), {
  kind: z.enum(CALLER_KINDS),
  owners: noted(z.array(z.string()), "The caller's own name, and then a person's teams."),
});
export type Identity = z.infer<typeof Identity>;

export const DomainQuery = z.strictObject({
  domain: z.optional(domain('The default is all in which the caller may create.')),
});

export const DomainList = z.object({ domains: z.array(z.object({ domain: z.string(), default: z.boolean() })) });
export type DomainList = z.infer<typeof DomainList>;

export const Health = z.object({ status: z.literal('ok'), region: z.string() });
export type Health = z.infer<typeof Health>;

export const OpenApiDocument = z.looseObject({ openapi: z.string() });
