package kinds

import "runtime"

// Width returns how many bits a value of the type has on this platform.
func (t *CType) Width() int {
	switch {
	case t.Bits != 0:
		return t.Bits
	case runtime.GOOS == "windows" && (t.Class == CSigned || t.Class == CUnsigned):
		return 32
	}
	return 64
}

// IsPointer reports whether the type is an address.
func (t *CType) IsPointer() bool {
	return t.Class == CString || t.Class == CPointer || t.Class == CBase64 || t.Class == CNull
}
