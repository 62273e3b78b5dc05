package synth

import (
	"fmt"
	"regexp"
	"testing"
)

func TestHardMarkersAreReachedWithoutZ3(t *testing.T) {
	for name, test := range map[string]struct{ params, text string }{
		"records with checksums": {`{"p": {"type": "bytes", "max_len": 40}}`, `TABLE = [n * 2654435761 % (1 << 32) for n in range(256)]
def f(p):
    o, seen = list(p.elems()), []
    for i in range(0, len(o) - 9, 10):
        c = 1
        for b in o[i:i + 6]:
            c = TABLE[(c ^ b) & 255] ^ (c >> 8)
        if c != o[i + 6] | o[i + 7] << 8 | o[i + 8] << 16 | o[i + 9] << 24:
            reject("sum")
        if p[i:i + 6] == b"FOOTER" and b"HEADER" in seen:
            mark("framed")
        seen.append(p[i:i + 6])
`},
		"two keywords": {`{"p": {"type": "str", "max_len": 48}}`, `def f(p):
    flags = {}
    for word in p.split(","):
        if word not in ("must-revalidate", "stale-while-offline", "public"):
            reject("unknown")
        flags[word] = True
    if len(flags) == 2 and "public" not in flags:
        mark("both")
`},
		"dependent operations": {`{"p": {"type": "list", "items": {"type": "str", "max_len": 12}, "max_len": 7}}`, `def f(p):
    held, paid = 0, 0
    for op in p:
        name, _, n = op.partition(" ")
        if name not in ("hold", "pay") or not n or n.strip("0123456789"):
            reject("syntax")
        if name == "hold":
            if held or int(n) > 7001:
                reject("limit")
            held = int(n)
        elif int(n) != paid + held + 17:
            reject("receipt")
        else:
            held, paid = 0, paid + held
    if paid > 20000:
        mark("rich")
`},
		"all of several parts": {`{"p": {"type": "str", "max_len": 24}}`, `def f(p):
    parts = p.split(".")
    if len(parts) == 7 and all([part != "" and not part.strip("01") for part in parts]):
        mark("seven_numbers")
`},
		"a word in a part that may be absent": {`{"p": {"type": "str", "max_len": 24}}`, `def f(p):
    rest, _, port = p.partition("#")
    scheme = rest.partition(":")[0] if ":" in rest else None
    if port.startswith("!!") and scheme == "gopher+tls":
        mark("both")
`},
		"a float": {`{"p": {"type": "str", "max_len": 10}}`, `def f(p):
    whole, _, part = p.partition(".")
    if not whole or not part or (whole + part).strip("0123456789"):
        reject("syntax")
    if float(p) == 273.15:
        mark("freezing")
`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if report := subjectOf(t, test.params, test.text).search(t, Options{Runs: 150_000}); report.Count(Reached) < len(report.Verdicts) {
				t.Errorf("got %s", summary(report))
			}
		})
	}
}

func TestAnIsolatedWitnessHasItsLaterChecksumsRight(t *testing.T) {
	const model = `def f(p):
    o = list(p.elems())
    if len(o) != 8:
        reject("length")
    for i in (0, 4):
        if (o[i] * 31 ^ o[i + 1] * 7 ^ o[i + 2]) & 255 != o[i + 3]:
            reject("sum")
        if i == 0 and o[0] == 200:
            %s("reserved")
`
	const params = `{"p": {"type": "bytes", "max_len": 8}}`
	reserved := subjectOf(t, params, fmt.Sprintf(model, "reject")).search(t, Options{Runs: 30_000}).Verdicts[2].Witnesses[0]
	lenient := subjectOf(t, params, fmt.Sprintf(model, "mark"))
	if outcome := lenient.oracle.Call(t.Context(), "f", reserved.Args); !reserved.Isolated || outcome.Rejection != "" {
		t.Errorf("%v, isolated: %v, is also rejected for %q", reserved.Args, reserved.Isolated, outcome.Rejection)
	}
}

func TestWitnessesAreIsolatedBehindACountOfRecords(t *testing.T) {
	report := subjectOf(t, `{"p": {"type": "bytes", "max_len": 24}}`, `def f(p):
    o = list(p.elems())
    if len(o) < 2:
        reject("no_count")
    at = 2
    for _ in range(o[0] * 256 + o[1]):
        if at + 3 > len(o):
            reject("cut_short")
        if o[at] == 41:
            reject("reserved")
        if o[at] == 42:
            mark("wildcard")
        at += 3
    if at < len(o):
        reject("left_over")
`).search(t, Options{Runs: 30_000})
	for _, verdict := range report.Verdicts {
		if verdict.Status != Reached || !verdict.Witnesses[0].Isolated {
			t.Errorf("%s is %s, with %v", verdict.Name, verdict.Status, verdict.Witnesses)
		}
	}
}

func TestWitnessesHoldOneErrorAndNoExcuse(t *testing.T) {
	opts := withZ3(t)
	opts.Keep = 1
	report := subjectOf(t, `{"s": {"type": "str", "max_len": 12}}`, `def f(s):
    if s.startswith("v"):
        reject("prefix")
    parts = s.split(".")
    if len(parts) != 3:
        reject("count")
    if parts[0] == "0":
        unspecified("unstable")
    if parts[1] == "13":
        mark("unlucky")
    if parts[1] == "666":
        mark("doomed")
        reject("always")
    for p in parts:
        if not p or p.strip("0123456789"):
            reject("digits")
`).search(t, opts)
	for i, want := range []string{`^v\d+\.\d+\.\d+$`, `^\d+\.\d+(\.\d+\.\d+)?$`, `^0\.\d+\.\d+$`, `^[1-9]\.13\.\d+$`} {
		if w := report.Verdicts[i].Witnesses[0]; !w.Isolated || !regexp.MustCompile(want).MatchString(w.Args[0].(string)) {
			t.Errorf("%s has %q, isolated: %v", report.Verdicts[i].Name, w.Args[0], w.Isolated)
		}
	}
	if doomed := report.Verdicts[4]; doomed.Witnesses[0].Isolated {
		t.Errorf("no accepted input passes %s", doomed.Name)
	}
}
