// The package is used through an object, so this gives it the shape of one function.
const ignore = require("ignore");

exports.ignored = (rules, path) => ignore({ ignorecase: false }).add(rules).ignores(path);
