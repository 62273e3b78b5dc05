package scan

// MaxDepth bounds nesting, because a stack overflow cannot be recovered from.
const MaxDepth = 256
