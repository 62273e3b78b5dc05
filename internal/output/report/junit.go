package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitTotals
	Timestamp  string          `xml:"timestamp,attr"`
	File       string          `xml:"file,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name     string     `xml:"name,attr"`
	Class    string     `xml:"classname,attr"`
	File     string     `xml:"file,attr"`
	Line     int        `xml:"line,attr,omitempty"`
	Time     string     `xml:"time,attr"`
	Failure  *junitNote `xml:"failure"`
	Error    *junitNote `xml:"error"`
	Skipped  *junitNote `xml:"skipped"`
	Warnings string     `xml:"system-err,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each spec and a case for each invariant. A spec that did not run gets one failed or skipped
// case, so that it is not mistaken for a success.
func (r *Run) JUnit(w io.Writer) error {
	document := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitTotals
		Suites []junitSuite `xml:"testsuite"`
	}{junitTotals: junitTotals{Name: "zsdl", Time: seconds(r.Duration)}}
	_, namesakes := grouped(r.Specs, func(s *Spec) string { return s.qualify(s.Spec.Name) })
	for _, s := range r.Specs {
		name := s.qualify(s.Spec.Name)
		if len(namesakes[name]) > 1 {
			name += " (" + s.Path + ")"
		}
		suite := r.junitSuite(s, name)
		for _, c := range suite.Cases {
			suite.add(c)
			document.add(c)
		}
		document.Suites = append(document.Suites, suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(inertMarkup(w))
	encoder.Indent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func (r *Run) junitSuite(s *Spec, name string) junitSuite {
	suite := junitSuite{
		junitTotals: junitTotals{Name: phrase.Visible(name)},
		Timestamp:   r.Started.UTC().Format("2006-01-02T15:04:05"),
		File:        phrase.Visible(s.Path),
		Properties:  []junitProperty{{"library", phrase.Visible(s.library())}},
	}
	whole := junitCase{Name: suite.Name, Class: suite.Name, File: suite.File, Time: seconds(0)}
	switch {
	case s.Skipped:
		whole.Skipped = &junitNote{Message: phrase.Visible(s.Err.Error())}
	case s.Err != nil:
		whole.Error = &junitNote{Message: phrase.Visible(s.Err.Error())}
	case len(s.Problems) > 0:
		whole.Error = &junitNote{Message: phrase.Visible(s.Problems[0].Error())}
	}
	if whole.Skipped != nil || whole.Error != nil {
		suite.Cases = append(suite.Cases, whole)
	}
	var took time.Duration
	for _, result := range s.Results {
		took += result.Duration
		suite.Cases = append(suite.Cases, r.junitCase(s, result, suite.Name))
	}
	suite.Time = seconds(took)
	return suite
}

func (r *Run) junitCase(s *Spec, result runtime.Result, suite string) junitCase {
	origin := result.Invariant.Origin
	c := junitCase{
		Name: phrase.Visible(result.ID), Class: suite + "." + phrase.Visible(result.Invariant.Category),
		File: phrase.Visible(origin.File.Name), Line: origin.File.LineAt(origin.Head.Start), Time: seconds(result.Duration),
	}
	c.Warnings = warnings(result)
	if result.Status == runtime.Pass {
		return c
	}
	note := &junitNote{Message: phrase.Visible(phrase.Shorten(result.Message, longestMessage))}
	switch result.Status {
	case runtime.Skip:
		c.Skipped = note
	case runtime.Fail:
		c.Failure, note.Text = note, plainDetails(r.explain(s, result))
	default:
		c.Error, note.Text = note, plainDetails(r.explain(s, result))
	}
	return c
}

func (t *junitTotals) add(c junitCase) {
	t.Tests++
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
