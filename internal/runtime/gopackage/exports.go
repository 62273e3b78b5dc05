package gopackage

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// exports generates the entries of the adapter's Library. They hold what reflection cannot discover: the list of
// functions, parameter names and docs.
type exports struct {
	positions *token.FileSet
	entries   strings.Builder
	// isUsed is set if any entry refers to the package, which must then be imported by name.
	isUsed bool
}

// mainFile returns the adapter's generated file, after its package clause.
func (p *listedPackage) mainFile() string {
	e := exports{positions: token.NewFileSet()}
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(e.positions, filepath.Join(p.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue // The compiler will say what is wrong.
		}
		for _, declaration := range file.Decls {
			switch d := declaration.(type) {
			case *ast.FuncDecl:
				e.function(d)
			case *ast.GenDecl:
				e.group(d)
			}
		}
	}
	alias, version := "_", ""
	if e.isUsed {
		alias = "target"
	}
	if p.Module != nil {
		version = strings.TrimPrefix(p.Module.Version, "v")
	}
	return fmt.Sprintf("\nimport %s %q\n\nfunc main() {\nServe(Library{Path: %q, Version: %q, Exports: []Export{\n%s}})\n}\n",
		alias, p.ImportPath, p.ImportPath, version, &e.entries)
}

func (e *exports) function(d *ast.FuncDecl) {
	if !d.Name.IsExported() {
		return
	}
	var params []string
	for _, field := range d.Type.Params.List {
		for _, name := range field.Names {
			params = append(params, name.Name)
		}
	}
	name, fields := d.Name.Name, fmt.Sprintf("Params: %#v", params)
	switch {
	case d.Recv != nil:
		name = receiver(d.Recv) + "." + name
	case d.Type.TypeParams != nil:
		fields += `, Generic: "function"`
	default:
		fields += ", Function: " + e.refer(name)
	}
	e.add(name, d.Name, d.Doc, fields)
}

// receiver returns the name of a method's type.
func receiver(fields *ast.FieldList) string {
	for node := range ast.Preorder(fields) {
		if field, isField := node.(*ast.Field); isField {
			for part := range ast.Preorder(field.Type) {
				if name, isName := part.(*ast.Ident); isName {
					return name.Name
				}
			}
		}
	}
	return ""
}

func (e *exports) group(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		t, isType := spec.(*ast.TypeSpec)
		if !isType || !t.Name.IsExported() {
			continue
		}
		doc := cmp.Or(t.Doc, d.Doc)
		_, isInterface := t.Type.(*ast.InterfaceType)
		switch {
		case isInterface:
			// An interface may be a constraint, which no value can have. The adapter discovers the others when they are
			// returned.
			e.add(t.Name.Name, t.Name, doc, "")
		case t.TypeParams != nil:
			e.add(t.Name.Name, t.Name, doc, `Generic: "type"`)
		default:
			e.add(t.Name.Name, t.Name, doc, "Pointer: (*"+e.refer(t.Name.Name)+")(nil)")
		}
	}
}

func (e *exports) refer(name string) string {
	e.isUsed = true
	return "target." + name
}

func (e *exports) add(name string, at ast.Node, doc *ast.CommentGroup, fields string) {
	where := e.positions.Position(at.Pos())
	fmt.Fprintf(&e.entries, "{Name: %q, Doc: %q, File: %q, Line: %d, %s},\n",
		name, strings.TrimSpace(doc.Text()), where.Filename, where.Line, fields)
}
