// Package cfunc calls C functions with values from a spec. A mistaken call can
// corrupt or end the process, so only a worker may use it.
package cfunc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// Library is a loaded shared library.
type Library struct {
	path      string
	handle    uintptr
	homes     map[string]string
	addresses map[string]uintptr
	functions map[symbol]reflect.Value
}

// Open loads a library by its path, or by a name that the loader knows.
func Open(path string) (*Library, error) {
	handle, err := openLibrary(path)
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(path) {
		path = fileOf(handle, path)
	}
	return &Library{path: path, handle: handle, homes: map[string]string{}, addresses: map[string]uintptr{},
		functions: map[symbol]reflect.Value{}}, nil
}

// Path returns the library's file. On macOS it may name a system library, which is no file.
func (l *Library) Path() string { return l.path }

// NoSymbol starts the message for a name that is not exported, and the name ends it.
const NoSymbol = "the library has no symbol "

// Has reports whether the library, or one that it links to, exports name.
func (l *Library) Has(name string) bool { return l.address(name) != 0 }

// OtherHome returns the file that defines a symbol if that is a dependency of this library, and otherwise "".
func (l *Library) OtherHome(name string) string {
	home, known := l.homes[name]
	if !known {
		home = fileHolding(l.address(name))
		found, err := os.Stat(home)
		own, _ := os.Stat(l.path)
		// A file that is not on disk is Linux's vDSO or macOS's shared cache, and does not count as another library.
		if err != nil || own != nil && os.SameFile(found, own) {
			home = ""
		}
		home = home[strings.LastIndexByte(home, '/')+1:]
		l.homes[name] = home
	}
	return home
}

func (l *Library) address(name string) uintptr {
	if l.addresses[name] == 0 && name != "" && !strings.ContainsRune(name, 0) {
		l.addresses[name] = lookUpSymbol(l.handle, name)
	}
	return l.addresses[name]
}

// Argument is a Word, or a Struct that goes by value.
type Argument interface{ holdsFloat() bool }

// Call calls a function. A struct that it returns is put in memory. The caller must hold Turn.
func (l *Library) Call(s Signature, memory *Memory, args ...Argument) (Argument, error) {
	if len(args) > kinds.MaxCArguments {
		return nil, fmt.Errorf("%s is given %d arguments; at most %d can be passed", s.Name, len(args), kinds.MaxCArguments)
	}
	if !l.Has(s.Name) {
		return nil, errors.New(NoSymbol + s.Name)
	}
	var result *Struct
	if s.Result.Scalar == nil {
		result = new(memory.NewStruct(s.Result))
	}
	address, words, err := lower(l.address(s.Name), s.promoted(args), result, memory)
	err = cmp.Or(s.checkVariadic(args), err)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be called: %w", s.Name, err)
	}
	in, types := make([]reflect.Value, len(words)), make([]reflect.Type, len(words))
	for i, word := range words {
		in[i] = word.reflected()
		types[i] = in[i].Type()
	}
	function, err := l.function(s.Name, symbol{address, reflect.FuncOf(types, []reflect.Type{s.Result.resultType()}, false)})
	if err != nil {
		return nil, err
	}
	Turn.Unlock()
	returned := function.Call(in)[0]
	Turn.Lock()
	if err, lateCall = lateCall, nil; err != nil {
		return nil, err
	}
	if result == nil {
		return wordOf(s.Result.Scalar, returned), nil
	}
	result.receive(returned)
	return *result, nil
}

type symbol struct {
	address   uintptr
	signature reflect.Type
}

func (l *Library) function(name string, s symbol) (_ reflect.Value, err error) {
	if function, ok := l.functions[s]; ok {
		return function, nil
	}
	defer func() {
		// purego panics to refuse a signature.
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%s cannot be called on this platform: %v", name, refusal)
		}
	}()
	pointer := reflect.New(s.signature)
	purego.RegisterFunc(pointer.Interface(), s.address)
	l.functions[s] = pointer.Elem()
	return pointer.Elem(), nil
}
