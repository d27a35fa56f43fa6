import { type ISecret, Secret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Construct } from 'constructs';
import { acknowledge } from '../acknowledge';
import type { Deployment } from '../deployment/deployment';
import { keyIn } from '../deployment/encryption';
import { otherRegions } from '../deployment/regions';

/** Makes the two secrets, unless they exist already, and returns the admin key's. */
export function secrets(scope: Construct, deployment: Deployment): ISecret {
  const { names, existing, regionMap, removalPolicy } = deployment;
  const generate = (id: string, secretName: string, description: string, rotationHarm: string): Secret => {
    const secret = new Secret(scope, id, {
      secretName,
      description,
      // Any change to these options would make CloudFormation generate a new value.
      generateSecretString: { passwordLength: 43, excludePunctuation: true },
      encryptionKey: keyIn(scope, deployment),
      replicaRegions: otherRegions(deployment, regionMap.home).map(({ region }) => ({
        region,
        encryptionKey: keyIn(scope, deployment, region),
      })),
      removalPolicy,
    });
    acknowledge(secret, 'SMG4', `A scheduled rotation ${rotationHarm}.`);
    return secret;
  };
  const adminKey = existing.adminKey
    ? Secret.fromSecretNameV2(scope, 'AdminKey', names.adminKeySecret)
    : generate('AdminKey', names.adminKeySecret, 'The bearer key with every scope', 'would lock out its holders');
  if (!existing.codeKey) {
    generate('CodeKey', names.codeSecret, 'Shuffles the codes. Do not change it', 'would change which code a URL gets');
  }
  return adminKey;
}
