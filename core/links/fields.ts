import { Problem } from '../api/problem';
import type { EditRequest, Link } from '../api/schemas';
import { parseTime } from '../api/time';
import type { LinkRow } from './row';
import { checkHost, parseTarget, type TargetPolicy } from './target';

/** What a caller can set on a link, in a create or an edit. */
export type FieldName = keyof EditRequest;

/** The part of a row that holds those fields. */
export type Content = Pick<LinkRow, FieldName | 'location'>;

/** What a deployment accepts just now. */
export interface Policy extends TargetPolicy {
  /** Absent where times in the past are fine, as in an import. */
  readonly now?: number;
}

interface Field<Name extends FieldName> {
  /** The row's attributes for a request's value, which is refused if it is malformed. `undefined` removes one. */
  store(value: Exclude<EditRequest[Name], undefined>): Pick<Content, Name> & Partial<Content>;
  /** Refuses a stored value that the policy does not allow. */
  check?(link: Partial<Content>, policy: Policy): void;
  /** What the API, and so an export, shows. A block shows in the status. */
  show(link: Content): Pick<Link, Exclude<Name, 'blocked'>>;
  /**
   * Whether links that differ in this field get different hash and import codes. A new field must not be `always`,
   * which would move every existing code.
   */
  readonly hashed: 'always' | 'when set' | 'as the URL' | 'never';
  /** Whether a visit's answer depends on it. If so, `destinationOf` must read it. */
  readonly affectsVisits: boolean;
  readonly isAdminOnly?: true;
}

/** All that the server knows of each field. The compiler holds this to the API's schemas and to the row. */
const FIELDS = {
  original_url: {
    store(typed) {
      const { url, location } = parseTarget(typed);
      return { original_url: url, location: location === url ? undefined : location };
    },
    check: ({ original_url = '', location = original_url }, policy) => checkHost(location, policy),
    show: ({ original_url }) => ({ original_url }),
    hashed: 'as the URL',
    affectsVisits: true,
  },
  expires_at: {
    store: (typed) => ({ expires_at: typed === null ? undefined : parseTime('expires_at', typed) }),
    check({ expires_at }, { now }) {
      if (!expires_at || now === undefined || Date.parse(expires_at) > now) return;
      throw new Problem('invalid_time', 'expires_at must be in the future.');
    },
    show: ({ expires_at = null }) => ({ expires_at }),
    hashed: 'always',
    affectsVisits: true,
  },
  title: {
    store: (title) => ({ title: title || undefined }),
    show: ({ title = null }) => ({ title }),
    hashed: 'always',
    affectsVisits: false,
  },
  tags: {
    store: (tags) => ({ tags: tags?.length ? [...new Set(tags)] : undefined }),
    show: ({ tags = [] }) => ({ tags: [...tags] }),
    hashed: 'always',
    affectsVisits: false,
  },
  forward_path: {
    store: (forwards) => ({ forward_path: forwards || undefined }),
    show: ({ forward_path = false }) => ({ forward_path }),
    hashed: 'when set',
    affectsVisits: true,
  },
  disabled: {
    store: (disabled) => ({ disabled: disabled || undefined }),
    show: ({ disabled = false }) => ({ disabled }),
    hashed: 'never',
    affectsVisits: true,
  },
  blocked: {
    store: (blocked) => ({ blocked: blocked || undefined }),
    show: () => ({}),
    hashed: 'never',
    affectsVisits: true,
    isAdminOnly: true,
  },
} as const satisfies { [Name in FieldName]: Field<Name> };

/** The fields that a visit's answer depends on. */
export type VisitField = {
  [Name in FieldName]: (typeof FIELDS)[Name]['affectsVisits'] extends true ? Name : never;
}[FieldName];

export const FIELD_NAMES = Object.keys(FIELDS) as FieldName[];

const fieldOf = <Name extends FieldName>(name: Name): Field<Name> =>
  (FIELDS as { [Each in FieldName]: Field<Each> })[name];

export const ADMIN_FIELDS = FIELD_NAMES.filter((name) => fieldOf(name).isAdminOnly);

/** The attributes that an edit sets or removes. */
export function storedChange(edit: EditRequest): Partial<Content> {
  const given = FIELD_NAMES.filter((name) => edit[name] !== undefined);
  return Object.assign({}, ...given.map((name) => fieldOf(name).store(edit[name] as never)));
}

/** The content of a new link, in which a field that is left out is as one that is cleared. */
export function storedContent(request: EditRequest & { original_url: string }): Content {
  return Object.assign({}, ...FIELD_NAMES.map((name) => fieldOf(name).store((request[name] ?? null) as never)));
}

/** Holds the fields that `content` has to the policy. */
export function checkContent(content: Partial<Content>, policy: Policy): void {
  for (const name of FIELD_NAMES) if (content[name] !== undefined) fieldOf(name).check?.(content, policy);
}

export function shownContent(link: Content): Pick<Link, Exclude<FieldName, 'blocked'>> {
  return Object.assign({}, ...FIELD_NAMES.map((name) => fieldOf(name).show(link)));
}

/** The fields' part in a hash. The order of tags makes no difference. */
export function hashedContent(link: Content): unknown[] {
  const those = (hashed: Field<FieldName>['hashed']) => FIELD_NAMES.filter((name) => fieldOf(name).hashed === hashed);
  const valueFor = (name: FieldName): unknown => (name === 'tags' ? link.tags?.toSorted() : link[name]);
  const set = those('when set').filter((name) => link[name] !== undefined);
  return [...those('always').map(valueFor), ...set.sort().map((name) => ({ [name]: valueFor(name) }))];
}
