package checker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// document gives the header and the doc sections their compiled names and shapes.
func (c *checker) document(top entries) *value.Map {
	document := value.NewMap()
	document.Set("identity", identity(top))
	document.Set("provenance", provenance(top.mapping("provenance")))
	document.Set("library", compiledLibrary(c.spec.Library, top))
	document.Set("constants", constants(top.mapping("constants")))
	document.Set("types", top.getOr("types", value.NewMap()))
	document.Set("wire_formats", top.getOr("wire_formats", value.NewMap()))
	document.Set("functions", functions(top.mapping("functions")))
	document.Set("error_model", errorModel(top.given("error_model")))
	library := c.spec.Library
	if library.Backend != nil && library.Backend.Cleanroom != "" {
		document.Set("backend_lang", library.Backend.Name)
		document.Set("cleanroom_path", library.Backend.Cleanroom+"/"+library.Name)
	}
	top.copyTo(document, "blocks", "blocks")
	return document
}

func (es entries) getOr(name string, fallback value.Value) value.Value {
	if e := es.given(name); e != nil {
		return e.value
	}
	return fallback
}

func (es entries) mapping(name string) *value.Map {
	m, _ := es.getOr(name, nil).(*value.Map)
	return m
}

func (es entries) copyTo(m *value.Map, name, compiledName string) {
	if e := es.given(name); e != nil {
		m.Set(compiledName, e.value)
	}
}

func identity(top entries) *value.Map {
	identity := value.NewMap()
	identity.Set("canonical_name", top.getOr("spec", ""))
	identity.Set("spec_for_versions", top.getOr("version", ""))
	identity.Set("api_header", top.getOr("api_header", "N/A"))
	top.copyTo(identity, "docs", "public_docs_url")
	if rfcs, ok := top.getOr("rfcs", nil).(value.List); ok {
		references := make(value.List, len(rfcs))
		for i, rfc := range rfcs {
			references[i] = rfcReference(rfc)
		}
		identity.Set("rfc_references", references)
	}
	return identity
}

// rfcReference splits "RFC 1950 — Title" at its dash.
func rfcReference(written value.Value) value.Value {
	if _, isMapping := written.(*value.Map); isMapping {
		return written
	}
	rfc, title := value.Str(written), ""
	number := strings.TrimLeft(strings.TrimPrefix(rfc, "RFC"), " ")
	rest := strings.TrimLeft(number, "0123456789")
	dashed := strings.TrimLeft(rest, " ")
	after := strings.TrimLeft(dashed, "—–-")
	if strings.HasPrefix(rfc, "RFC") && rest != number && after != dashed {
		rfc, title = strings.TrimSuffix(rfc, rest), strings.TrimSpace(after)
	}
	return value.NewMap(value.Entry{Key: "rfc", Value: rfc}, value.Entry{Key: "title", Value: title})
}

func provenance(written *value.Map) *value.Map {
	provenance := written.Clone()
	for _, list := range []string{"derived_from", "not_derived_from"} {
		if provenance.Get(list) == nil {
			provenance.Set(list, value.List{})
		}
	}
	return provenance
}

func compiledLibrary(library spec.Library, top entries) *value.Map {
	compiled, sonames := value.NewMap(), value.List{}
	switch library.Backend {
	case nil:
	case kinds.Ctypes:
		sonames = value.List{library.Name}
	case kinds.NodeModule:
		compiled.Set("backend", "cli")
		compiled.Set("command", "node")
		compiled.Set("module_name", library.Name)
	default:
		compiled.Set("backend", library.Backend.Name)
		compiled.Set(library.Backend.NameKey, library.Name)
	}
	compiled.Set("soname_patterns", sonames)
	if library.ESM {
		compiled.Set("esm", true)
	}
	for _, name := range []string{"version_function", "min_version_prefix", "version_args", "implementations", "covers"} {
		top.copyTo(compiled, name, name)
	}
	return compiled
}

func constants(groups *value.Map) *value.Map {
	compiled := value.NewMap()
	for name, group := range groups.All() {
		compiled.Set(name, namedList(group, "value"))
	}
	return compiled
}

// namedList turns {NAME: {…}} into [{name: NAME, …}]. If a name's value is not a mapping, it is stored under the key
// short.
func namedList(written value.Value, short string) value.Value {
	members, isMapping := written.(*value.Map)
	if !isMapping {
		return written
	}
	list := value.List{}
	for name, member := range members.All() {
		item := named(name, member)
		if _, isRecord := member.(*value.Map); !isRecord {
			item.Set(short, member)
		}
		list = append(list, item)
	}
	return list
}

func named(name, details value.Value) *value.Map {
	item := value.NewMap(value.Entry{Key: "name", Value: name})
	record, _ := details.(*value.Map)
	for key, v := range record.All() {
		item.Set(key, v)
	}
	return item
}

var functionKeys = map[string]string{"params": "parameters", "returns": "return_type", "pre": "preconditions", "post": "postconditions"}

func functions(written *value.Map) *value.Map {
	compiled := written.Clone()
	for name, details := range written.All() {
		record, isRecord := details.(*value.Map)
		if !isRecord {
			continue
		}
		function := value.NewMap()
		for key, v := range record.All() {
			if key == "params" {
				v = namedList(v, "type")
			}
			function.Set(cmp.Or(functionKeys[key], key), v)
		}
		compiled.Set(name, function)
	}
	return compiled
}

func (c *checker) errorModelKeys(e entry) {
	known := []string{"semantics", "stderr", "stickiness", "codes"}
	for _, member := range e.members() {
		if !slices.Contains(known, member.name) {
			d := diagnostic(codes.UnknownField, member.keyPlace(), "unknown field `%s` of `error_model` is dropped", member.name)
			c.reportUnknown(d, member.name, known, "it takes "+listing(known, "and"))
		}
	}
}

func errorModel(e *entry) *value.Map {
	var fields entries
	semantics, stickiness := "", "N/A"
	switch {
	case e == nil:
	case e.text() == "python_exceptions":
		// These two sentences are part of the compiled format.
		semantics, stickiness = "Python exceptions; raises on bad inputs; each call is stateless", "N/A — each call is stateless"
	default:
		semantics, fields = e.text(), e.members()
	}
	model := value.NewMap()
	model.Set("return_code_semantics", fields.getOr("semantics", semantics))
	model.Set("stream_error_field", value.Str(fields.getOr("stderr", "null")))
	model.Set("error_stickiness", fields.getOr("stickiness", stickiness))
	model.Set("error_codes", errorCodes(fields.given("codes")))
	return model
}

func errorCodes(e *entry) value.List {
	list := value.List{}
	if e == nil {
		return list
	}
	if written, isList := e.value.(value.List); isList {
		return written
	}
	for _, code := range e.members() {
		var name value.Value = code.name
		if code.key != nil {
			name = value.FromNode(code.key).JSON // An exit status stays a number.
		}
		list = append(list, named(name, code.value))
	}
	return list
}
