import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

/** scrypt's cost is 2 to this power, which takes 32 MiB. Each hash names its own, so that this can be raised. */
const COST = 15;

function derive(password: string, salt: string, cost: number): Promise<Buffer> {
  const options = { N: 2 ** cost, maxmem: 2 ** (cost + 11) };
  return new Promise((resolve, reject) =>
    // Keyboards differ in how they spell an accent.
    scrypt(password.normalize('NFC'), salt, 32, options, (error, hash) => (error ? reject(error) : resolve(hash))),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return ['scrypt', COST, salt, (await derive(password, salt, COST)).toString('base64url')].join('$');
}

export async function isPassword(password: string, stored: string): Promise<boolean> {
  const [, cost, salt = '', hash = ''] = stored.split('$');
  return timingSafeEqual(await derive(password, salt, Number(cost)), Buffer.from(hash, 'base64url'));
}
