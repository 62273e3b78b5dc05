package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func init() {
	served := 0
	ServeIf("test", func(request []byte) []byte {
		served++
		switch verb, text, _ := strings.Cut(string(request), " "); verb {
		case "print":
			fmt.Fprint(os.Stderr, text)
		case "exit":
			fmt.Fprint(os.Stderr, text)
			os.Exit(3)
		case "hang":
			time.Sleep(time.Hour)
		case "flood":
			return make([]byte, MaxReply+1)
		}
		return fmt.Append(nil, served)
	})
}

func newWorker(t *testing.T) *Worker {
	w := &Worker{
		Start:   Command(nil, func() *exec.Cmd { return Self(nil, "test") }),
		Hello:   Request{Timeout: time.Minute},
		Greeted: func(Reply) error { return nil },
	}
	t.Cleanup(w.Close)
	return w
}

func TestEachFaultCostsOneRequest(t *testing.T) {
	requests := []string{"print a", "quiet", "print b", "exit bye", "quiet", "hang", "flood", "print c"}
	var got []string
	open := 0
	err := newWorker(t).Do(t.Context(), len(requests), func(i int) Request {
		open++
		request := Request{Payload: []byte(requests[i]), Timeout: time.Minute, Release: func() { open-- }}
		if requests[i] == "hang" {
			request.Timeout = 50 * time.Millisecond
		}
		return request
	}, func(_ int, reply Reply) Next {
		if reply.Crash != nil {
			reply.Payload = []byte(reply.Crash.Message)
		}
		got = append(got, string(reply.Payload)+"|"+reply.Output())
		return Continue
	})
	want := []string{
		"2|a", "3|", "4|b", "the target's process exited with status 3|bye",
		"2|", "timed out after 50ms|", "the target's process sent a reply of more than 32 MiB|", "2|c",
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil || open != 0 {
		t.Errorf("error %v, %d requests not released, replies (-want +got):\n%s", err, open, diff)
	}
}

func TestRetryFresh(t *testing.T) {
	var got []string
	err := newWorker(t).Do(t.Context(), 3, func(int) Request { return Request{Timeout: time.Minute} }, func(i int, reply Reply) Next {
		got = append(got, fmt.Sprint(i, ":", string(reply.Payload)))
		if i == 1 && !reply.Fresh {
			return RetryFresh
		}
		return Continue
	})
	if diff := cmp.Diff([]string{"0:2", "1:3", "1:2", "2:3"}, got); diff != "" || err != nil {
		t.Errorf("error %v, replies (-want +got):\n%s", err, diff)
	}
}

func TestLongBatchKeepsOutputApart(t *testing.T) {
	err := newWorker(t).Do(t.Context(), 5*window, func(i int) Request {
		return Request{Payload: fmt.Append(nil, "print ", i), Timeout: time.Minute}
	}, func(i int, reply Reply) Next {
		if got := reply.Output(); got != fmt.Sprint(i) {
			t.Fatalf("request %d printed %q", i, got)
		}
		return Continue
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestCancelEndsAHang(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	err := newWorker(t).Call(ctx, Request{Payload: []byte("hang"), Timeout: time.Hour},
		func(Reply) { t.Error("a cancelled request was reported") })
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add("one", "two\x1e", uint8(3))
	f.Fuzz(func(t *testing.T, first, second string, size uint8) {
		if strings.Contains(first, outputMark) || strings.Contains(second, outputMark) || len(first+second) > 1000 {
			return
		}
		var printed transcript
		for stream := first + outputMark + second + outputMark; stream != ""; {
			n := min(len(stream), int(size)+1)
			_, _ = printed.Write([]byte(stream[:n]))
			stream = stream[n:]
		}
		for i, want := range []string{first, second} {
			if got := printed.during(i); got != strings.ToValidUTF8(want, "\ufffd") {
				t.Errorf("request %d printed %q, not %q", i, want, got)
			}
		}
	})
}
