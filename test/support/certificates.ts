import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const NEW_CERTIFICATE = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256";

/** A private certificate authority with its files in `dir`. */
export function authority(dir: string, name: string) {
  const create = (file: string, ...options: string[]) => {
    const files = ["-keyout", `${file}.key`, "-out", `${file}.pem`, "-subj", `/CN=${file}`];
    execFileSync("openssl", [...NEW_CERTIFICATE.split(" "), ...files, ...options], {
      cwd: dir,
      stdio: "pipe",
    });
    return { key: readFileSync(join(dir, `${file}.key`)), cert: readFileSync(join(dir, `${file}.pem`)) };
  };
  create(name);
  return {
    path: join(dir, `${name}.pem`),
    /** `subject` is like `IP:127.0.0.1`. */
    issue: (subject: string) =>
      create(
        "server",
        ...["-CA", `${name}.pem`, "-CAkey", `${name}.key`],
        ...["-addext", `subjectAltName=${subject}`, "-addext", "basicConstraints=CA:FALSE"],
      ),
  };
}
