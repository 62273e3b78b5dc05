// Bundles the extension and packs it with a zsdl binary and the type engines. `make vsix` runs this.
import { execSync } from "node:child_process";
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

/** @type {Record<string, string>} VS Code's name for each of Go's platforms. */
const targets = {
  "linux/amd64": "linux-x64",
  "linux/arm64": "linux-arm64",
  "darwin/amd64": "darwin-x64",
  "darwin/arm64": "darwin-arm64",
  "windows/amd64": "win32-x64",
  "windows/arm64": "win32-arm64",
};

const root = import.meta.dirname;

/**
 * Returns the licences of the npm packages whose files went into the bundle.
 * @param {string[]} inputs
 */
async function notices(inputs) {
  const packages = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  let text = "extension.js includes these packages.\n";
  for (const folder of packages) {
    const names = await readdir(path.join(root, folder));
    for (const name of names.filter((each) => /^licen[cs]e/i.test(each))) {
      text += `\n== ${folder.split("node_modules/").at(-1)}\n\n${await readFile(path.join(root, folder, name), "utf8")}`;
    }
  }
  return text;
}

/**
 * Installs pyright, Node's types and a platform's TypeScript, each with its licence.
 * @param {string} folder
 * @param {string} target
 */
async function installEngines(folder, target) {
  const [os, cpu] = target.split("-");
  await mkdir(folder);
  for (const name of ["package.json", "package-lock.json"]) {
    await copyFile(path.join(root, "../engines", name), path.join(folder, name));
  }
  execSync(`npm ci --ignore-scripts --no-audit --no-fund --no-bin-links --os=${os} --cpu=${cpu}`, { cwd: folder });
  // zsdl starts the native compiler itself, and needs none of TypeScript's JavaScript.
  for (const unused of ["typescript/dist", "typescript/vendor", "fsevents"]) {
    await rm(path.join(folder, "node_modules", unused), { recursive: true, force: true });
  }
}

const { binary, platform, version, out } = parseArgs({
  options: {
    binary: { type: "string", default: "" },
    platform: { type: "string", default: "" },
    version: { type: "string", default: "" },
    out: { type: "string", default: "." },
  },
}).values;
const target = targets[platform];
if (!target) {
  console.error(`VS Code has no package for "${platform}". It has one for ${Object.keys(targets).join(", ")}.`);
  process.exit(2);
}

await rm(path.join(root, "bin"), { recursive: true, force: true });
await mkdir(path.join(root, "bin"));
await copyFile(binary, path.join(root, "bin", path.basename(binary)));
await installEngines(path.join(root, "bin", "engines"), target);

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await writeFile(path.join(root, "out/ThirdPartyNotices.txt"), await notices(Object.keys(metafile.inputs)));

await mkdir(out, { recursive: true });
await createVSIX({
  cwd: root,
  packagePath: path.resolve(out, `zsdl-${target}.vsix`),
  target,
  // VS Code takes only x.y.z. A build between releases keeps the version in package.json.
  version: version.match(/^v?(\d+\.\d+\.\d+)$/)?.[1],
  gitTagVersion: false,
  updatePackageJson: false,
  dependencies: false,
  skipLicense: true,
});
