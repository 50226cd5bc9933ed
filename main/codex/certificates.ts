import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Where Debian and Arch, Fedora, and SUSE keep the certificates that the system trusts. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/ca-bundle.pem',
];

/**
 * Variables that spare Codex about 12 ms of every request on Linux, where it has OpenSSL parse the whole bundle each
 * time. Given a CA file of its own it takes rustls instead, which reads the bundle far faster. That file holds the
 * bundle's first certificate. With no sign-in Codex talks only to our proxy, over plain loopback, and needs no other.
 */
export async function quickCertificates(
  env: NodeJS.ProcessEnv,
  codexHome: string,
  signedIn: boolean,
): Promise<NodeJS.ProcessEnv> {
  const bundle = env.SSL_CERT_FILE || SYSTEM_BUNDLES.find(existsSync);
  if (process.platform !== 'linux' || !bundle) return {};
  const certificates = await readFile(bundle, 'latin1').catch(() => '');
  const first = certificates.match(/^-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/m)?.[0];
  if (!first) return {};
  const single = join(codexHome, 'certificate.pem');
  await writeFile(single, `${first}\n`);
  return signedIn
    ? { SSL_CERT_FILE: bundle, CODEX_CA_CERTIFICATE: env.CODEX_CA_CERTIFICATE || single }
    : { SSL_CERT_FILE: single, SSL_CERT_DIR: undefined, CODEX_CA_CERTIFICATE: undefined };
}
