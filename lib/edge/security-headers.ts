import { Duration } from 'aws-cdk-lib';
import { HeadersFrameOption, ResponseHeadersPolicy } from 'aws-cdk-lib/aws-cloudfront';
import type { Construct } from 'constructs';
import { ROUTING_HEADER } from '../../core/routing/choose';

/** There is no Referrer-Policy: on a redirect it would change what the target learns of where its visitor came from. */
export function securityHeaders(scope: Construct, id: string, name: string, routing: boolean): ResponseHeadersPolicy {
  return new ResponseHeadersPolicy(scope, id, {
    responseHeadersPolicyName: name,
    // Once routing is switched off, cached redirects hold their rules until the purge, and no function removes them.
    removeHeaders: routing ? undefined : [ROUTING_HEADER],
    securityHeadersBehavior: {
      // Subdomains are left out, because someone else may run them.
      strictTransportSecurity: { accessControlMaxAge: Duration.days(365), override: true },
      contentTypeOptions: { override: true },
      frameOptions: { frameOption: HeadersFrameOption.DENY, override: true },
      contentSecurityPolicy: {
        contentSecurityPolicy: "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; frame-ancestors 'none'",
        override: false,
      },
    },
  });
}
