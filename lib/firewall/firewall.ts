import { CfnWebACL } from 'aws-cdk-lib/aws-wafv2';
import type { Construct } from 'constructs';
import { API_PATH_PATTERNS } from '../../core/api/routes';
import type { WafConfig } from './props';

/** A sampled request would show its Authorization header to everyone who can open the WAF console. */
const visibility = (metricName: string): CfnWebACL.VisibilityConfigProperty => ({
  metricName,
  cloudWatchMetricsEnabled: true,
  sampledRequestsEnabled: false,
});

const API_PATHS: CfnWebACL.StatementProperty[] = API_PATH_PATTERNS.map((pattern) => ({
  byteMatchStatement: {
    fieldToMatch: { uriPath: {} },
    positionalConstraint: pattern.endsWith('*') ? 'STARTS_WITH' : 'EXACTLY',
    searchString: pattern.replace('*', ''),
    textTransformations: [{ priority: 0, type: 'NONE' }],
  },
}));

/**
 * A web ACL that looks at addresses and paths alone. AWS's common rule set is left out on purpose: it blocks a body
 * over 8 KB, and one that holds a URL with an IP address or `../`, and those are ordinary creates.
 */
export function firewall(scope: Construct, id: string, name: string, { visitsPerFiveMinutes }: WafConfig): CfnWebACL {
  return new CfnWebACL(scope, id, {
    name,
    scope: 'CLOUDFRONT',
    defaultAction: { allow: {} },
    visibilityConfig: visibility(name),
    rules: [
      {
        name: 'code-scanning',
        priority: 0,
        action: { block: { customResponse: { responseCode: 429 } } },
        statement: {
          rateBasedStatement: {
            aggregateKeyType: 'IP',
            limit: visitsPerFiveMinutes,
            // The API has a limit of its own, for each key.
            scopeDownStatement: { notStatement: { statement: { orStatement: { statements: API_PATHS } } } },
          },
        },
        visibilityConfig: visibility('code-scanning'),
      },
      {
        name: 'ip-reputation',
        priority: 1,
        overrideAction: { none: {} },
        statement: { managedRuleGroupStatement: { vendorName: 'AWS', name: 'AWSManagedRulesAmazonIpReputationList' } },
        visibilityConfig: visibility('ip-reputation'),
      },
    ],
  });
}
