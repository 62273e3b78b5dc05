package domain

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Item is one integer, boolean or text. A text leaves Int unset.
type Item struct {
	Int  starlark.Int
	Text string
	// Node is set in a tree: its root in the first item, and the leaf in each other.
	Node *Node
}

// Input has the items of each argument: exactly one unless it is a list or a tree. An
// Input is never changed; the With methods return a copy.
type Input [][]Item

// Place is where an item stands in an Input.
type Place struct {
	Arg, Item int
}

// At returns the item at a place.
func (in Input) At(p Place) Item { return in[p.Arg][p.Item] }

// WithItems returns the input with one argument replaced.
func (in Input) WithItems(arg int, items []Item) Input {
	out := slices.Clone(in)
	out[arg] = items
	return out
}

// With returns the input with one item replaced.
func (in Input) With(p Place, item Item) Input {
	items := slices.Clone(in[p.Arg])
	items[p.Item].Int, items[p.Item].Text = item.Int, item.Text
	return in.WithItems(p.Arg, items)
}

// WithText returns the input with one text replaced.
func (in Input) WithText(p Place, text string) Input { return in.With(p, Item{Text: text}) }

// Size counts the input's items and bytes.
func (in Input) Size() (size int) {
	for _, items := range in {
		for _, item := range items {
			size += 1 + len(item.Text)
			if item.Node != nil {
				size += item.Node.size()
			}
		}
	}
	return size
}

// Places lists the place of every integer, boolean and text.
func (d *Domain) Places(in Input) (places []Place) {
	for arg, p := range d.Params {
		for item := range in[arg] {
			if item > 0 || p.Kind != Tree {
				places = append(places, Place{arg, item})
			}
		}
	}
	return places
}

// At returns the type of the item at a place.
func (d *Domain) At(in Input, place Place) *Param {
	p := &d.Params[place.Arg]
	if p.Kind != Tree {
		return p
	}
	return in.At(place).Node.Leaf
}

// Key returns text that is equal only for equal inputs.
func (d *Domain) Key(in Input) string {
	var key []byte
	for arg, items := range in {
		if d.Params[arg].Kind == Tree {
			key, items = append(key, generate.Key(generate.Args{treeValue(items)})...), nil
		}
		for _, item := range items {
			if d.Params[arg].IsText() {
				key = append(append(strconv.AppendInt(key, int64(len(item.Text)), 10), ':'), item.Text...)
			} else {
				key = append(append(key, item.Int.String()...), ',')
			}
		}
		key = append(key, ';')
	}
	return string(key)
}

// Simplest returns the least input.
func (d *Domain) Simplest() Input { return d.simplest }

// Filler returns the plainest byte that a text may hold.
func (p *Param) Filler() string {
	if p.Alphabet == nil {
		return "a"
	}
	return string(p.Alphabet[:1])
}

// Simplest returns the empty text, or the integer nearest 0.
func (p *Param) Simplest() Item { return Item{Int: p.Clamp(starlark.MakeInt(0))} }

// Clamp returns the nearest integer within the bounds.
func (p *Param) Clamp(n starlark.Int) starlark.Int {
	switch {
	case p.Min != nil && n.BigInt().Cmp(p.Min) < 0:
		return starlark.MakeBigInt(p.Min)
	case p.Max != nil && n.BigInt().Cmp(p.Max) > 0:
		return starlark.MakeBigInt(p.Max)
	}
	return n
}

// Check says why an input is outside the domain, or returns nil.
func (d *Domain) Check(in Input) error {
	for arg, p := range d.Params {
		if p.IsList && len(in[arg]) > p.MaxItems {
			return fmt.Errorf("`%s` has more than %d items", p.Name, p.MaxItems)
		}
		for _, item := range in[arg] {
			switch {
			case p.IsText() && len(item.Text) > p.MaxLen:
				return fmt.Errorf("`%s` is longer than %d bytes", p.Name, p.MaxLen)
			case p.Kind == Str && !utf8.ValidString(item.Text):
				return fmt.Errorf("`%s` is not UTF-8", p.Name)
			case p.Kind == Int && p.Clamp(item.Int).Sub(item.Int).Sign() != 0:
				return fmt.Errorf("`%s` is not %s", p.Name, p.numbers())
			}
		}
	}
	if !d.Meets(in) {
		return errors.New("it is outside the types of `params`, or `requires`")
	}
	return nil
}

// Meets reports whether an input that Fit returned is in the domain.
func (d *Domain) Meets(in Input) bool {
	return !d.Constrained || d.IsUTF8(in) && d.Searched.Contains(d.Values(in))
}

// IsUnwieldy reports whether an edit has made a tree too large to be worth a run.
func (d *Domain) IsUnwieldy(in Input) bool {
	return slices.ContainsFunc(in, func(items []Item) bool {
		return len(items) > 0 && items[0].Node != nil && Input{items}.Size() > largestTree
	})
}

// Fit cuts an edited input down to the domain's lengths, and completes any
// broken character in a `str`. Integers must be within bounds already.
func (d *Domain) Fit(in Input) Input {
	for arg, p := range d.Params {
		if p.IsList && len(in[arg]) > p.MaxItems {
			in = in.WithItems(arg, in[arg][:p.MaxItems])
		}
		for i, item := range in[arg] {
			if p.Kind == Tree && i == 0 {
				continue
			}
			p := d.At(in, Place{arg, i})
			text := item.Text[:min(len(item.Text), p.MaxLen)]
			if p.Kind == Str && !utf8.ValidString(text) {
				text = completeCharacters(text, p.MaxLen)
			}
			if text != item.Text {
				in = in.WithText(Place{arg, i}, text)
			}
		}
	}
	return in
}

// completeCharacters makes text UTF-8, keeping each stray byte as part of some
// character where one can hold it.
func completeCharacters(text string, maxLen int) string {
	var out []byte
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			r, size = characterFrom(text)
		}
		if len(out)+utf8.RuneLen(r) > maxLen {
			break
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return string(out)
}

// characterFrom returns a character that starts with as much of text as any can.
func characterFrom(text string) (r rune, used int) {
	for used = min(len(text), utf8.UTFMax-1); used > 0; used-- {
		for _, rest := range []string{"\xa9\xa9\xa9", "\x80\x80\x80"} {
			r, size := utf8.DecodeRuneInString(text[:used] + rest)
			if size > used {
				return r, used
			}
		}
	}
	return rune(text[0]), 1
}

// Values returns an input as rich arguments.
func (d *Domain) Values(in Input) []value.Value {
	args := make([]value.Value, len(d.Params))
	for arg, p := range d.Params {
		if p.Kind == Tree {
			args[arg] = treeValue(in[arg])
			continue
		}
		items := make(value.List, len(in[arg]))
		for i, item := range in[arg] {
			items[i] = p.value(item)
		}
		args[arg] = items
		if !p.IsList {
			args[arg] = items[0]
		}
	}
	return args
}

func (p *Param) value(item Item) value.Value {
	switch p.Kind {
	case Int:
		return value.Integer(item.Int.BigInt())
	case Bool:
		return item.Int.Sign() != 0
	case Bytes:
		return value.Bytes(item.Text)
	}
	return item.Text
}

// FromValues reads rich arguments. It checks their types, and not their bounds.
func (d *Domain) FromValues(args []value.Value) (Input, error) {
	if len(args) != len(d.Params) {
		return nil, fmt.Errorf("the function takes %d argument(s), not %d", len(d.Params), len(args))
	}
	in := make(Input, len(d.Params))
	for arg, p := range d.Params {
		if p.Kind == Tree {
			in[arg] = treeOf(args[arg], d.Space.Params[arg].Type)
			continue
		}
		values, isList := value.Items(args[arg])
		if !p.IsList {
			values = args[arg : arg+1]
		} else if !isList {
			return nil, fmt.Errorf("`%s` takes a list, not %s", p.Name, value.TypeName(args[arg]))
		}
		for _, v := range values {
			item, ok := p.item(v)
			if !ok {
				return nil, fmt.Errorf("`%s` takes %s, not %s", p.Name, p.Kind, value.TypeName(v))
			}
			in[arg] = append(in[arg], item)
		}
	}
	return in, nil
}

func (p *Param) item(v value.Value) (Item, bool) {
	switch v := v.(type) {
	case string:
		return Item{Text: v}, p.IsText()
	case value.Bytes:
		return Item{Text: string(v)}, p.IsText()
	case bool:
		if v {
			return Item{Int: starlark.MakeInt(1)}, p.Kind == Bool
		}
		return Item{Int: starlark.MakeInt(0)}, p.Kind == Bool
	}
	n, ok := value.BigInt(v)
	if !ok {
		return Item{}, false
	}
	return Item{Int: starlark.MakeBigInt(n)}, p.Kind == Int
}

// IsUTF8 reports whether every `str` in an input is.
func (d *Domain) IsUTF8(in Input) bool {
	return !slices.ContainsFunc(d.Places(in), func(place Place) bool {
		return d.At(in, place).Kind == Str && !utf8.ValidString(in.At(place).Text)
	})
}
