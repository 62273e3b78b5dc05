package synth

import (
	"hash/crc32"

	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// feature is one thing that a run can be the first to do.
type feature uint32

// tier says how much a new feature promises; lower is more.
type tier uint8

const (
	// newBranch is a marker or a way of a branch, in any run or in an accepted one.
	newBranch tier = iota
	// newContext is the same from other callers.
	newContext
	// newCount is the same for another number of times.
	newCount
	tiers
)

// Each slot has features for being hit, for being hit by an accepted run, and
// for each class of count above 1. The edges and markers come after the slots.
const (
	perSlot      = 16
	firstEdge    = trace.Slots * perSlot
	markerHashes = 1 << 16
)

func (f feature) tier() tier {
	switch {
	case f >= firstEdge:
		return newBranch
	case f%perSlot < 2:
		return newContext
	}
	return newCount
}

// edge returns the edge that a feature is about, in runs with any ending.
func (f feature) edge() (edge int32, ok bool) {
	return int32(f-edgeFeature(0)) / 2, f >= edgeFeature(0) && f%2 == 0
}

// countClass is exact for small counts, since formats often want just so many
// digits or fields.
func countClass(count uint8) feature {
	if count <= 8 {
		return feature(count)
	}
	class := feature(9)
	for _, most := range [...]uint8{12, 16, 24, 32, 64, 128} {
		if count > most {
			class++
		}
	}
	return class
}

func edgeFeature(edge int32) feature  { return firstEdge + markerHashes + 2*feature(edge) }
func slotFeature(slot uint32) feature { return feature(slot) * perSlot }

// coverage is a set of features.
type coverage []uint64

func newCoverage(program *trace.Program) coverage {
	return make(coverage, edgeFeature(int32(program.Edges))/64+1)
}

func (c coverage) has(f feature) bool { return c[f/64]>>(f%64)&1 != 0 }
func (c coverage) add(f feature)      { c[f/64] |= 1 << (f % 64) }
func (c coverage) remove(f feature)   { c[f/64] &^= 1 << (f % 64) }

// appendApproaches appends a feature for the way by which a run came to a condition
// on one of some lines. One that cannot turn on this way may do so on another.
func appendApproaches(features []feature, run *trace.Run, lines map[int32]bool) []feature {
	const ways = 64
	for _, gap := range run.Gaps {
		if !lines[gap.Line] {
			continue
		}
		var way uint32
		for _, hit := range run.Hits {
			way += hit.Slot
		}
		features = append(features, slotFeature((uint32(gap.Edge)*ways+way%ways)*0x9e3779b1>>8%trace.Slots)+countClass(2))
	}
	return features
}

// appendFeatures appends the features of a run.
func appendFeatures(features []feature, run *trace.Run) []feature {
	for _, hit := range run.Hits {
		edge, slot := edgeFeature(hit.Edge), slotFeature(hit.Slot)
		features = append(features, edge, slot)
		if run.Ending == trace.Accepted {
			features = append(features, edge+1, slot+1)
		}
		if hit.Count > 1 {
			features = append(features, slot+countClass(hit.Count))
		}
	}
	// The same ending under other callers is often the way into a new construct.
	ending := (run.Callers ^ uint64(run.Line)) * 0x9e3779b97f4a7c15 >> 40
	features = append(features, slotFeature(uint32(ending%trace.Slots)))
	for _, marker := range run.Markers {
		f := firstEdge + feature(crc32.ChecksumIEEE([]byte(marker.Name))%markerHashes)&^1
		features = append(features, f)
		if run.Ending == trace.Accepted {
			features = append(features, f+1)
		}
	}
	return features
}
