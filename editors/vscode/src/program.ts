import { homedir } from "node:os";
import path from "node:path";

/**
 * Returns the program that the setting dbtls.serverPath names. A bare name is left for PATH. A relative path counts
 * from trustedFolder; without one it is refused, as it would run a file of a workspace that the user does not trust.
 */
export function resolveProgram(setting: string, trustedFolder: string | undefined): string {
  if (/^~[/\\]/.test(setting)) return path.join(homedir(), setting.slice(2));
  if (path.isAbsolute(setting) || path.basename(setting) === setting) return setting;
  if (trustedFolder === undefined) {
    throw new Error(`${setting} is a relative path, which needs a trusted workspace folder`);
  }
  return path.resolve(trustedFolder, setting);
}
