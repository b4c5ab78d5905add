import { execSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** The operations and their types are not stored, so they cannot be out of date. */
const generate: Plugin = {
  name: "generate",
  buildStart() {
    const cwd = import.meta.dirname;
    for (const name of readdirSync(join(cwd, "src"), { recursive: true, encoding: "utf8" })) {
      if (name.endsWith(".graphql")) this.addWatchFile(join(cwd, "src", name));
    }
    execSync("npm run --silent console:types", { cwd, stdio: "inherit" });
  },
};

/** The server sends these as they are, and so spends no time on compressing. */
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }, bundle) {
    for (const [name, file] of Object.entries(bundle)) {
      if (!/\.(js|css)$/.test(name)) continue;
      const content = file.type === "chunk" ? file.code : file.source;
      writeFileSync(join(dir, `${name}.gz`), gzipSync(content));
    }
  },
};

export default defineConfig({
  base: "./",
  logLevel: "warn",
  plugins: [generate, precompress],
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy allows no `data:` address.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});
