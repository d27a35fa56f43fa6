import { NotModelledError, refuseProperties } from '../../assembly/resource';
import { matchesWildcard } from '../../wildcard';

type OneOrMany = string | string[];

export interface Statement {
  Effect: 'Allow' | 'Deny';
  Action: OneOrMany;
  Resource?: OneOrMany;
  Principal?: { Service?: OneOrMany };
  Condition?: Record<string, Record<string, OneOrMany | boolean>>;
}

export interface PolicyDocument {
  Statement: Statement[];
}

/** One action on one resource, as a statement spells them. */
export interface Permission {
  action: string;
  resource: string;
}

const CONDITION_KEYS = [
  'lambda:SourceFunctionArn',
  'aws:PrincipalAccount',
  'aws:PrincipalArn',
  'aws:SourceAccount',
  'aws:SourceArn',
  'cloudwatch:namespace',
  'dynamodb:LeadingKeys',
  'kms:ViaService',
] as const;
export type ConditionContext = Partial<Record<(typeof CONDITION_KEYS)[number], string>>;

const like = (expected: string, actual?: string) => actual !== undefined && matchesWildcard(expected, actual);
const OPERATORS: Record<string, (expected: string, actual?: string) => boolean> = {
  ArnEquals: like,
  ArnLike: like,
  'ForAllValues:StringLike': (expected, actual) => actual === undefined || like(expected, actual),
  Null: (expected, actual) => String(actual === undefined) === expected,
  StringEquals: (expected, actual) => expected === actual,
  StringLike: like,
};

export function refuseUnmodelled({ Statement }: PolicyDocument): void {
  for (const statement of Statement) {
    refuseProperties(statement, ['NotAction', 'NotResource', 'NotPrincipal']);
    for (const [operator, tests] of Object.entries(statement.Condition ?? {})) {
      const unknown = Object.keys(tests).find((key) => !CONDITION_KEYS.some((known) => known === key));
      if (unknown) throw new NotModelledError(`The condition key ${unknown}`);
      if (!OPERATORS[operator]) throw new NotModelledError(`The condition operator ${operator}`);
    }
  }
}

export function permissionsOf({ Action, Resource = [] }: Statement): Permission[] {
  return [Action].flat().flatMap((action) => [Resource].flat().map((resource) => ({ action, resource })));
}

function conditionHolds({ Condition = {} }: Statement, context: ConditionContext): boolean {
  return Object.entries(Condition).every(([operator, tests]) =>
    Object.entries(tests).every(([key, values]) =>
      [values].flat().some((value) => OPERATORS[operator]?.(String(value), context[key as keyof ConditionContext])),
    ),
  );
}

/** The permissions that allow a request: none if nothing does, or if anything denies it. */
export function permissionsFor(statements: Statement[], request: Permission, context: ConditionContext): Permission[] {
  const matching = (effect: Statement['Effect']) =>
    statements
      .filter((statement) => statement.Effect === effect && conditionHolds(statement, context))
      .flatMap(permissionsOf)
      .filter(({ action }) => matchesWildcard(action.toLowerCase(), request.action.toLowerCase()))
      .filter(({ resource }) => matchesWildcard(resource, request.resource));
  return matching('Deny').length > 0 ? [] : matching('Allow');
}
