package kinds

import (
	"math/big"
	"runtime"
	"strings"
)

// MaxCArguments is the most that a call can pass on every supported platform.
const MaxCArguments = 15

// Ellipsis stands in `arg_types` before the variable arguments of a function.
const Ellipsis = "..."

// fixedCArguments lists well-known variadic functions, with the number of their fixed parameters.
var fixedCArguments = map[string]int{
	"printf": 1, "fprintf": 2, "dprintf": 2, "sprintf": 2, "asprintf": 2, "snprintf": 3, "swprintf": 3,
	"scanf": 1, "fscanf": 2, "sscanf": 2, "syslog": 2, "strfmon": 3,
	"open": 2, "openat": 3, "fcntl": 2, "ioctl": 2, "sem_open": 2, "semctl": 3, "syscall": 1, "execl": 2, "execle": 2, "execlp": 2,
	"sqlite3_config": 1, "sqlite3_db_config": 2, "curl_easy_setopt": 2, "curl_easy_getinfo": 2, "curl_multi_setopt": 2,
}

// FixedCArguments tells from its name whether a function is variadic, and how many fixed parameters it has at least.
// A library does not say so itself.
func FixedCArguments(function string) (count int, isVariadic bool) {
	count, isVariadic = fixedCArguments[function]
	if !isVariadic && strings.HasSuffix(function, "printf") {
		return 1, true
	}
	return count, isVariadic
}

// CClass groups the C types that take the same values.
type CClass uint8

// The classes of C type.
const (
	CSigned CClass = iota
	CUnsigned
	CFloat
	// CString is `char *`: text, bytes or null.
	CString
	// CPointer is `void *`: an address or null.
	CPointer
	// CBase64 is a pointer to bytes that are written in base64.
	CBase64
	// CNull is a null pointer, whatever the argument says.
	CNull
	// CVoid is no result.
	CVoid
)

// CType is a token of `arg_types` or `restype`.
type CType struct {
	Name  string
	Class CClass
	// Bits is the width of a number; 0 is the platform's `long`.
	Bits int
	// Argument and Result say where the token may stand.
	Argument, Result bool
	// Addition marks what the Theseus tools cannot run.
	Addition bool
	Doc      string
}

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

// Holds reports whether an integer fits. As in C, it may be written signed or
// unsigned.
func (t *CType) Holds(n *big.Int) bool {
	if n.Sign() < 0 {
		return new(big.Int).Not(n).BitLen() < t.Width()
	}
	return n.BitLen() <= t.Width()
}

// CTypes lists every C type.
var CTypes = []CType{
	{Name: "int", Class: CSigned, Bits: 64, Argument: true, Doc: "An integer, passed at full register width."},
	{Name: "size_t", Class: CUnsigned, Bits: 64, Argument: true, Doc: "A size, passed at full register width."},
	{Name: "bytes_b64", Class: CBase64, Argument: true, Doc: "A pointer to bytes written in base64, with a zero byte after them."},
	{Name: "null", Class: CNull, Argument: true, Doc: "A null pointer."},
	cType("c_int", CSigned, 32, "int"),
	cType("c_uint", CUnsigned, 32, "unsigned int"),
	cType("c_long", CSigned, 0, "long"),
	cType("c_ulong", CUnsigned, 0, "unsigned long"),
	cType("c_char_p", CString, 64, "char *"),
	cType("c_void_p", CPointer, 64, "void *"),
	addedCType("c_bool", CUnsigned, 8, "bool"),
	addedCType("c_double", CFloat, 64, "double"),
	addedCType("c_float", CFloat, 32, "float"),
	addedCType("c_size_t", CUnsigned, 64, "size_t"),
	addedCType("c_ssize_t", CSigned, 64, "ssize_t"),
	addedCType("c_int8", CSigned, 8, "int8_t"),
	addedCType("c_int16", CSigned, 16, "int16_t"),
	addedCType("c_int32", CSigned, 32, "int32_t"),
	addedCType("c_int64", CSigned, 64, "int64_t"),
	addedCType("c_uint8", CUnsigned, 8, "uint8_t"),
	addedCType("c_uint16", CUnsigned, 16, "uint16_t"),
	addedCType("c_uint32", CUnsigned, 32, "uint32_t"),
	addedCType("c_uint64", CUnsigned, 64, "uint64_t"),
	{Name: "void", Class: CVoid, Result: true, Addition: true, Doc: "No result."},
}

// LookupCType returns the C type of that name, or nil.
func LookupCType(name string) *CType {
	for i := range CTypes {
		if CTypes[i].Name == name {
			return &CTypes[i]
		}
	}
	return nil
}

// ArgumentType, ResultType and CellType are the types of an `arg_types` entry, of
// `restype` and of an out-parameter. An unquoted `null` in `arg_types` is the token "null".
var (
	ArgumentType = cTypeChoice(func(t CType) bool { return t.Argument })
	ResultType   = cTypeChoice(func(t CType) bool { return t.Result })
	CellType     = cTypeChoice(func(t CType) bool { return t.Argument && t.Result })
)

func cType(name string, class CClass, bits int, inC string) CType {
	return CType{Name: name, Class: class, Bits: bits, Argument: true, Result: true, Doc: "C's `" + inC + "`."}
}

func addedCType(name string, class CClass, bits int, inC string) CType {
	t := cType(name, class, bits, inC)
	t.Addition = true
	return t
}

func cTypeChoice(fits func(CType) bool) *Type {
	var names []string
	for _, t := range CTypes {
		if fits(t) {
			names = append(names, t.Name)
		}
	}
	return choice(names...)
}
