// Bundles the extension and its webviews into out/, or with --tests the tests into .test/.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import process from "node:process";
import { build } from "esbuild";

if (process.argv.includes("--tests")) {
  rmSync(".test", { recursive: true, force: true });
  await build({ entryPoints: ["test/*.test.ts", "test/*.e2e.ts"], outdir: ".test", bundle: true, platform: "node", packages: "external" });
} else {
  const shared = { outdir: "out", bundle: true, minify: true, metafile: true, target: "es2022" };
  rmSync("out", { recursive: true, force: true });
  const results = await Promise.all([
    build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] }),
    build({ ...shared, entryPoints: ["src/webview/lineage.ts", "src/webview/rows.ts"] }),
  ]);
  writeFileSync("out/NOTICES.txt", licences(results.flatMap((result) => Object.keys(result.metafile.inputs))));
}

// The licences of the packages that these bundled files belong to.
function licences(files) {
  const packages = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  return [...packages]
    .sort()
    .flatMap((dir) =>
      readdirSync(dir)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `== ${dir.replace(/^.*node_modules\//, "")}\n\n${readFileSync(`${dir}/${name}`, "utf8")}\n`),
    )
    .join("");
}
