// Package synth finds inputs that reach the markers of a model, and proves
// where it can that none does. It knows nothing about any one format.
//
// # The search
//
// The search combines concolic execution with coverage-guided fuzzing.
//
//  1. The interpreter in package trace runs the model on an input. For each
//     branch, it records the condition on the input that decided it.
//  2. An input is kept if it does something new: it is the first to take a
//     branch, to take it from another caller or another number of times, to
//     bring two compared values closer together, or to reach the condition of a
//     missing marker by a new path.
//  3. Each kept input is trimmed. Then each condition on its path is negated in
//     turn and solved, which gives an input that takes the other branch. Package
//     solve handles a condition on one byte with a 256-bit set, and a small
//     condition by trying values. It rewrites a numeral as a whole, at any
//     length. A length field grows together with the data that it counts. Z3
//     gets the remaining conditions, for as long as its answers reach new
//     branches.
//  4. A comparison of stored bytes with a value that is computed from other
//     bytes is taken for a checksum. The search assumes that it holds, and
//     repairs the checksum in the inputs that it reports.
//  5. Kept inputs are also mutated. Valid ones are split into their statements,
//     which are joined in new ways with separators that the search has learnt.
//     That reaches errors such as a key that is defined twice. A valid list is
//     extended with each kind of item seen so far, using each number that is
//     known to change a branch. When few markers are left, the search varies
//     the inputs of the markers that stand near them in the source, by
//     inserting fragments that are optional in valid inputs.
//  6. Last, the search looks for isolated inputs, which have only the one error
//     that their marker names. It edits each valid input in one place. It also
//     takes each input that reached a marker, lowers the counts in it, and
//     extends it so that the model would accept what follows the marker.
//
// An input counts as reaching a marker only after go.starlark.net's own
// interpreter has confirmed it.
//
// # Proofs
//
// Package static proves a marker unreachable from the source. It builds one
// formula that every run to the marker satisfies, with calls inlined, and asks
// Z3 to refute it. A loop or a recursion is represented by one arbitrary
// iteration, under guessed invariants that the same query checks.
//
// A proof by paths instead enumerates every path of the traced model, for inputs
// of growing size.
package synth
