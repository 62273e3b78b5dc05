package python

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/expr"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
)

// The kinds of step, as worker/zsdl_main.py numbers them.
const (
	attributeStep int64 = iota
	callStep
	indexStep
	callIfCallableStep
)

// plan is the request for an invariant, with what a report of it needs.
type plan struct {
	request []byte
	// chain is what the call kinds run. For the others, code follows the
	// module's name to show what they do.
	chain backend.Chain
	code  string
	// field holds the expected value, if the spec states one.
	field string
}

func request(operation string, operands ...value.Value) []byte {
	return marshal(make([]byte, 0, 128), append(value.Tuple{operation}, operands...))
}

// refuse has the worker fail the invariant, which keeps replies in step.
func refuse(err error) plan { return plan{request: request("refuse", err.Error())} }

func (s *session) plan(inv *spec.Invariant) plan {
	f := backend.Fields{Invariant: inv, Paths: &s.paths}
	var p plan
	switch operation := strings.TrimPrefix(inv.KindName, "python_"); operation {
	case "call_eq":
		p.chain, p.field = f.Chain(), "expected"
		p.request = request(operation, steps(p.chain), f.Value("expected"), inv.Number("tolerance"))
	case "call_raises":
		p.chain = f.Chain()
		p.request = request(operation, steps(p.chain), inv.Text("expected_exception"), inv.Text("expected_message"))
	case "encode_decode_roundtrip":
		inputs := oneOrMany(&f, "input", base64List(inv.List("inputs_b64")))
		p.code = fmt.Sprintf("%s(%s.%s(…))", inv.Text("decode_fn"), s.target.Library.Name, inv.Text("encode_fn"))
		p.request = request(operation, steps(f.Path("encode_fn")), steps(f.Path("decode_fn")), inputs, inputs)
	case "struct_roundtrip":
		p.code = fmt.Sprintf("unpack(%[1]s, %[2]s.pack(%[1]s, …))", value.Repr(inv.Text("format")), s.target.Library.Name)
		p.request = request(operation, inv.Text("format"), oneOrMany(&f, "values", f.List("test_cases")))
	case "sqlite_roundtrip":
		setup := inv.Get("setup_sql")
		if setup == nil {
			setup = value.List{}
		}
		p.code, p.field = "connect(':memory:').execute("+value.Repr(inv.Text("query_sql"))+")", "expected_rows"
		p.request = request(operation, setup, inv.Text("query_sql"), f.List("expected_rows"))
	case "set_contains":
		p.code = inv.Text("attribute")
		p.request = request(operation, steps(f.Path("attribute")), oneOrMany(&f, "value", f.List("must_contain")))
	default:
		p = planHash(&f)
	}
	if f.Err != nil {
		return refuse(f.Err)
	}
	return p
}

func planHash(f *backend.Fields) plan {
	p := plan{code: "new(" + value.Repr(f.Text("algorithm")) + ", …)"}
	operands := value.List{f.Text("algorithm")}
	data := func(name string) value.Bytes { return f.Base64(name) }
	switch f.KindName {
	case "hash_known_vector":
		digest, _ := value.DecodeHex(f.Text("expected_hex"))
		p.code, p.field = fmt.Sprintf("new(%s, %s).hexdigest()", value.Repr(f.Text("algorithm")), value.Repr(data("data_b64"))), "expected_hex"
		operands = append(operands, data("data_b64"), hex.EncodeToString(digest))
	case "hash_incremental":
		operands = append(operands, base64List(f.Invariant.List("chunks")), data("full_data_b64"))
	case "hash_object_attr":
		p.code, p.field = fmt.Sprintf("new(%s).%s", value.Repr(f.Text("algorithm")), f.Text("attr")), "expected"
		operands = append(operands, f.Text("attr"), f.Value("expected"), f.Number("tolerance"))
	case "hash_copy_independence":
		operands = append(operands, data("initial_data_b64"), data("extra_data_b64"))
	case "hash_digest_consistency", "hash_api_equivalence":
		operands = append(operands, data("data_b64"))
	default:
		return refuse(fmt.Errorf("%s does not run on Python", f.KindName))
	}
	p.request = request(f.KindName, operands...)
	return p
}

func (s *session) planCall(call backend.Call) plan {
	chain, err := s.paths.Parse(call.Function)
	if err != nil {
		return refuse(err)
	}
	chain = append(slices.Clip(chain), backend.Link{Step: expr.Step{Kind: expr.Call, Args: call.Args}})
	return plan{request: request("ask", steps(chain)), chain: chain}
}

// oneOrMany joins the two spellings of a kind that takes one value or a list.
func oneOrMany(f *backend.Fields, one string, many value.List) value.List {
	if len(many) > 0 {
		return many
	}
	if !f.Has(one) {
		f.Err = fmt.Errorf("there is nothing to check: %s is not given, and no list of values is", one)
	}
	return value.List{f.Value(one)}
}

func base64List(texts value.List) value.List {
	decoded := make(value.List, len(texts))
	for i, text := range texts {
		data, _ := value.DecodeBase64(value.Str(text))
		decoded[i] = value.Bytes(data)
	}
	return decoded
}

func steps(chain backend.Chain) value.List {
	list := make(value.List, len(chain))
	for i, link := range chain {
		switch {
		case link.Kind == expr.Attribute:
			list[i] = value.Tuple{attributeStep, link.Name}
		case link.Kind == expr.Index:
			list[i] = value.Tuple{indexStep, link.Args[0]}
		case link.IfCallable:
			list[i] = value.Tuple{callIfCallableStep, value.Tuple(link.Args), link.Kwargs}
		default:
			list[i] = value.Tuple{callStep, value.Tuple(link.Args), link.Kwargs}
		}
	}
	return list
}

// call shows what ran, less the calls that the worker left out.
func (p plan) call(module string, uncalled value.List) string {
	if p.chain == nil {
		return module + "." + p.code
	}
	var path expr.Path
	for i, link := range p.chain {
		if !slices.Contains(uncalled, value.Value(int64(i))) {
			path = append(path, link.Step)
		}
	}
	return module + "." + path.String()
}
