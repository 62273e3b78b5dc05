// Package cfunc calls C functions with values from a spec. A mistaken call can
// corrupt or end the process, so only a worker may use it.
package cfunc

import (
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
	functions map[string]reflect.Value
}

// Open loads a library by its path, or by a name that the loader knows.
func Open(path string) (*Library, error) {
	handle, err := openLibrary(path)
	if err != nil {
		return nil, err
	}
	return &Library{path: path, handle: handle, homes: map[string]string{}, functions: map[string]reflect.Value{}}, nil
}

// NoSymbol starts the message for a name that is not exported, and the name ends it.
const NoSymbol = "the library has no symbol "

// Has reports whether the library, or one that it links to, exports name.
func (l *Library) Has(name string) bool { return l.address(name) != 0 }

// OtherHome names the file that holds a symbol, if that is a library that this one merely links to.
func (l *Library) OtherHome(name string) string {
	home, known := l.homes[name]
	if !known {
		home = fileHolding(l.address(name))
		found, err := os.Stat(home)
		own, _ := os.Stat(l.path)
		// A file that is not on the disk is the system's doing: Linux's vDSO, or macOS's shared cache.
		if err != nil || own != nil && os.SameFile(found, own) || own == nil && filepath.Base(home) == l.path {
			home = ""
		}
		home = home[strings.LastIndexByte(home, '/')+1:]
		l.homes[name] = home
	}
	return home
}

func (l *Library) address(name string) uintptr {
	if name == "" || strings.ContainsRune(name, 0) {
		return 0
	}
	return lookUpSymbol(l.handle, name)
}

// Call calls a function.
func (l *Library) Call(name string, result *kinds.CType, args ...Word) (Word, error) {
	function, err := l.function(name, result, args)
	if err != nil {
		return Word{}, err
	}
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		in[i] = arg.reflected()
	}
	return wordOf(result, function.Call(in)[0]), nil
}

// function returns a Go function with the signature that the arguments imply.
func (l *Library) function(name string, result *kinds.CType, args []Word) (reflect.Value, error) {
	key := append(make([]byte, 0, 64), byte(goType(result).Kind()), byte(len(args)))
	for _, arg := range args {
		key = append(key, byte(goType(arg.Type).Kind()))
	}
	key = append(key, name...)
	if function, ok := l.functions[string(key)]; ok {
		return function, nil
	}

	address := l.address(name)
	switch {
	case address == 0:
		return reflect.Value{}, errors.New(NoSymbol + name)
	case len(args) > kinds.MaxCArguments:
		return reflect.Value{}, fmt.Errorf("%s is given %d arguments; at most %d can be passed", name, len(args), kinds.MaxCArguments)
	}
	in := make([]reflect.Type, len(args))
	for i, arg := range args {
		in[i] = goType(arg.Type)
	}
	pointer := reflect.New(reflect.FuncOf(in, []reflect.Type{goType(result)}, false))
	purego.RegisterFunc(pointer.Interface(), address)
	l.functions[string(key)] = pointer.Elem()
	return pointer.Elem(), nil
}
