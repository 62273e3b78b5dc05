// Takes the README's screenshot: node test/screenshot.mjs FILE
import { rmSync } from "node:fs";
import { Workbench } from "./workbench.mjs";

const code = new Workbench();
try {
  for (const name of ["typo.zspec.zsdl", "witness.zspec.zsdl"]) {
    rmSync(code.path(name));
  }
  await code.start({
    viewport: { width: 1000, height: 620 },
    settings: {
      "breadcrumbs.enabled": false,
      "testing.automaticallyOpenTestResults": "neverOpen",
      "workbench.colorTheme": "Default Dark Modern",
      "workbench.statusBar.visible": false,
    },
  });
  await code.open("math.zspec.zsdl");
  await code.command("ZSDL: Run All Invariants in File");
  await code.lensAbove("invariant floor.negative:", /failed/i);
  await code.showTests("");
  await code.testRow(/^math\.zspec\.zsdl \(Failed\)/).click();
  await code.testRow(/^gcd \(Passed\)/).locator(".monaco-tl-twistie").click();
  await code.testRow(/^gcd\.shared/).waitFor();
  await code.page.mouse.move(0, 0);
  await code.page.screenshot({ path: process.argv[2] });
} finally {
  await code.stop();
}
