package report

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

const (
	// A job that ends within progressDelay never shows a progress line.
	progressDelay    = 300 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// Progress is one line on a terminal that is drawn over and over. It is safe
// for concurrent use, and a nil *Progress shows nothing.
type Progress struct {
	w       io.Writer
	width   int
	started time.Time

	mu      sync.Mutex
	text    string
	drawn   bool
	stopped bool
	timer   *time.Timer
}

// NewProgress starts a progress line on a terminal of that many columns.
func NewProgress(w io.Writer, width int) *Progress {
	p := &Progress{w: w, width: width, started: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(progressDelay, p.draw)
	return p
}

// Set says what the line shows when it is next drawn.
func (p *Progress) Set(text string) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.text = text
	}
}

// Above erases the line while write prints something that stays.
func (p *Progress) Above(write func()) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.drawn {
			fmt.Fprint(p.w, eraseLine)
			p.drawn = false
		}
	}
	write()
}

// Stop erases the line for good.
func (p *Progress) Stop() {
	if p != nil {
		p.Above(func() {
			p.stopped = true
			p.timer.Stop()
		})
	}
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	// A line that wrapped could not be erased.
	line := fit(fmt.Sprintf("%4.1fs  %s", time.Since(p.started).Seconds(), phrase.Visible(p.text)), p.width-1)
	fmt.Fprint(p.w, eraseLine+line)
	p.drawn = true
	p.timer.Reset(progressInterval)
}

// Bar draws how much of a job is done.
func Bar(done, total int) string {
	const width = 20
	filled := width * min(done, total) / max(total, 1)
	return fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("=", filled), strings.Repeat(" ", width-filled), done, total)
}

// fit cuts text to a number of columns.
func fit(text string, columns int) string {
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next(); {
		columns -= graphemes.Width()
		if columns < 0 {
			start, _ := graphemes.Positions()
			return text[:start]
		}
	}
	return text
}
