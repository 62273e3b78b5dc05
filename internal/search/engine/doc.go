// Package engine is the search behind `parity`, `draft` and `corpus diff`. It makes up steps that use a library,
// runs them confined, and keeps those that show something new. Its callers differ only in what they do with the trials.
//
// # Candidates
//
// A candidate is a Script, whose arguments are syntax trees. Each name that is searched is a Target. The search gives
// each target a batch of scripts in turn, and more turns to those that still reach new code.
//
// The first scripts are the calls that people wrote: in the spec, in the library's documentation and in its tests.
// Most later ones are edits of a script in the target's pool. The edits of data are those of package generate. Other
// scripts call a few methods of an object that an earlier trial made, with few distinct values, so that the calls meet.
//
// # Novelty
//
// A trial joins the pool if it has a Feature that its target has not shown: a line or branch of the original or of
// a port, a count of them, a kind of answer, or an argument at an edge. A trial that reaches new code also has all
// its neighbours tried, which are the inputs that are one telling edit away.
//
// # Types
//
// The types of parameters come from the spec, annotations, defaults and the calls that people wrote. Where those say
// nothing, each sort of value is tried, and the search keeps to the one that gets furthest into the code.
//
// # What is not here
//
// `synth` has a search of its own, built around a solver, and a property draws each input afresh so that it tries the
// same ones on every implementation. Both use the edits and the shrinker of package generate, as this package does.
package engine
