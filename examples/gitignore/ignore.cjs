// The package is used through an object, so this gives it the shape of one function.
const ignore = require("ignore").default;

/** @param {string} rules @param {string} path */
exports.ignored = (rules, path) => ignore({ ignorecase: false }).add(rules).ignores(path);
