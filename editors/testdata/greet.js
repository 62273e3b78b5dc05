// A library to debug.
exports.greet = function greet(name) {
  const loud = name.toUpperCase();
  return `HELLO ${loud}`;
};
