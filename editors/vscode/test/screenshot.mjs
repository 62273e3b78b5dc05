// Takes the README's screenshot: node test/screenshot.mjs FILE
import { rmSync } from "node:fs";
import { Workbench } from "./workbench.mjs";

const spec = `spec: collections
version: ">=3.9"
backend: python_module(collections)
provenance: {derived_from: [the manual]}

invariant deque.rotate:
  steps: |
    d = deque([1, 2, 3])
    d.rotate(1)
    assert list(d) == [3, 1, 2]
    raises ValueError: d.remove(9)

invariant counter.total:
  call: Counter("hello").total()
  eq: 4

invariant counter.most_common:
  steps: |
    c = Counter("abracadabra")
    assert c.most_common(1) == [("a", 5)]`;

const code = new Workbench();
try {
  for (const name of ["greet.zspec.zsdl", "tally.zspec.zsdl", "typo.zspec.zsdl", "witness.zspec.zsdl"]) {
    rmSync(code.path(name));
  }
  code.write("collections.zspec.zsdl", spec);
  await code.start({
    viewport: { width: 1100, height: 860 },
    settings: {
      "breadcrumbs.enabled": false,
      "testing.automaticallyOpenTestResults": "neverOpen",
      "workbench.colorTheme": "Default Dark Modern",
      "workbench.statusBar.visible": false,
    },
  });
  await code.open("collections.zspec.zsdl");
  await code.command("ZSDL: Run All Invariants in File");
  await code.lensAbove("invariant counter.total:", /failed/i);
  await code.showTests("");
  await code.testRow(/^collections.*\(Failed\)/).click();
  await code.testRow(/^deque\.rotate/).waitFor();
  await code.goTo("abracadabra");
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.type("\nc.");
  await code.suggestion("clear");
  await code.page.mouse.move(0, 0);
  await code.page.screenshot({ path: process.argv[2] });
} finally {
  await code.stop();
}
