// Says for each [range, version] whether npm finds the version in the range.
const { satisfies } = require("semver");

const questions = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(questions.map(([range, version]) => satisfies(version, range, { includePrerelease: true }))));
