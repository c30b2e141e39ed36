// RFC 9180 in base mode. Only `import()` reaches this file, so the library loads when something is sealed.
import { AEAD_AES_256_GCM, CipherSuite, KDF_HKDF_SHA256, KEM_DHKEM_X25519_HKDF_SHA256 } from "hpke";
import { concat, toBytes, toText } from "../../protocol/bytes.ts";
import { x25519PublicKey } from "../../protocol/crypto.ts";

const suite = new CipherSuite(KEM_DHKEM_X25519_HKDF_SHA256, KDF_HKDF_SHA256, AEAD_AES_256_GCM);

const info = toBytes("postern-sealed");

export async function keyPairFrom(seed: Uint8Array) {
  // The library would find the public key by a call that makes Node print a warning.
  const publicKey = x25519PublicKey(seed);
  const pair = {
    privateKey: await suite.DeserializePrivateKey(seed),
    publicKey: await suite.DeserializePublicKey(toBytes(publicKey, "base64url")),
  };
  return {
    publicKey,
    unwrap(box: string, aad: Uint8Array): Promise<Uint8Array> {
      const [bytes, { Nenc }] = [toBytes(box, "base64url"), suite.KEM];
      return suite.Open(pair, bytes.subarray(0, Nenc), bytes.subarray(Nenc), { info, aad });
    },
  };
}

export async function wrap(publicKey: string, secret: Uint8Array, aad: Uint8Array): Promise<string> {
  const key = await suite.DeserializePublicKey(toBytes(publicKey, "base64url"));
  const { encapsulatedSecret, ciphertext } = await suite.Seal(key, secret, { info, aad });
  return toText(concat([encapsulatedSecret, ciphertext]), "base64url");
}
