package browser

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var (
	chromium = flag.String("chromium", "chromium", "the browser's program")
	shots    = flag.String("shots", "", "a folder in which to leave a screenshot of each view: light, dark and narrow")
)

const width, height = 1360, 900

// A page is a tab. An error in its console fails the test, as the content security policy's refusals do.
type page struct {
	testing.TB
	ctx context.Context
}

// newBrowser gives the first tab of a browser that can reach nothing but this computer.
func newBrowser(t testing.TB) page {
	path, err := exec.LookPath(*chromium)
	if err != nil {
		t.Skip("needs chromium")
	}
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	return page{t, ctx}.newTab()
}

func (p page) newTab() page {
	ctx, cancel := chromedp.NewContext(p.ctx)
	tab, done := page{p.TB, ctx}, make(chan struct{})
	tab.do(chromedp.EmulateViewport(width, height))
	messages := chromedp.Console(ctx)
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			} else if (m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleException) && !strings.HasPrefix(m.Text, "Failed to load resource") {
				p.Errorf("in the console: %v", m)
			}
		}
	}()
	p.Cleanup(func() { cancel(); <-done })
	return tab
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.check(chromedp.Do(p.ctx, steps...))
}

func (p page) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p page) open(url string) {
	p.Helper()
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
}

func (p page) reload() { p.do(chromedp.Reload()) }

// press sends each key with its text, as a keyboard does, so that one which the page takes types nothing.
func (p page) press(keys string) {
	p.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		if len(events) == 3 {
			events[0].Text = events[1].Text
			events = slices.Delete(events, 1, 2)
		}
		for _, event := range events {
			_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event)
			p.check(err)
		}
	}
}

func (p page) write(text string) {
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text})
	p.check(err)
}

// until waits for a JavaScript expression to give something other than null or false.
func until[T any](p page, expression string) T {
	p.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if found, err := chromedp.Run(p.ctx, chromedp.Evaluate[*T]("("+expression+") || null")); err == nil && found != nil {
			return *found
		}
	}
	text, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.title + '\\n' + document.body.innerText"))
	p.Fatalf("never true: %s\nThe page says:\n%.5000s", expression, text)
	panic("unreachable")
}

// finding is an expression for the first element that fits a selector, and shows the text.
func finding(selector, text string) string {
	quoted, _ := json.Marshal([]string{selector, text})
	return fmt.Sprintf(`(([selector, text]) => [...document.querySelectorAll(selector)]
		.find(e => (e.textContent + (e.value ?? '')).includes(text) && e.checkVisibility()))(%s)`, quoted)
}

func (p page) see(selector, text string) {
	p.Helper()
	until[bool](p, "!!"+finding(selector, text))
}

func (p page) seeNo(selector, text string) {
	p.Helper()
	until[bool](p, "!"+finding(selector, text))
}

// click uses the mouse, so what is covered or off the page cannot be clicked.
func (p page) click(selector, text string) {
	p.Helper()
	at := until[[2]float64](p, `(e => {
		e.scrollIntoView({block: 'center'});
		const box = e.getBoundingClientRect(), at = [box.x + box.width / 2, box.y + box.height / 2];
		return e.contains(document.elementFromPoint(...at)) && at;
	})(`+finding(selector, text)+`)`)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// view marks a view that is worth looking at. It must fit a narrow window.
func (p page) view(name string) {
	p.Helper()
	p.shoot(name+"-light", "light")
	p.shoot(name+"-dark", "dark")
	p.resize(390, 800)
	until[bool](p, "document.documentElement.scrollWidth <= innerWidth")
	p.shoot(name+"-narrow", "light")
	p.resize(width, height)
}

// resize waits for two frames, in the first of which the page hears of it.
func (p page) resize(width, height int64) {
	p.Helper()
	p.do(chromedp.EmulateViewport(width, height))
	until[bool](p, fmt.Sprintf("innerWidth == %d && !!(window.drawn = false, requestAnimationFrame(() => requestAnimationFrame(() => drawn = true)))", width))
	until[bool](p, "drawn")
}

func (p page) shoot(name, theme string) {
	if *shots == "" {
		return
	}
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
	})
	p.check(err)
	time.Sleep(300 * time.Millisecond) // for what is drawn only once it is on the screen
	image, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	p.check(err)
	p.check(os.WriteFile(filepath.Join(*shots, name+".png"), image, 0o666))
}

func (p page) sendForm() {
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}
