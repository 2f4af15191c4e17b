// Package redgreenprobe logs the variables at a statement that panics or fails a test.
// It is built as part of the repository's module, so it uses only what every version of the language has.
package redgreenprobe

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

const (
	maxRecords    = 1000
	maxStackDepth = 200
	maxDepth      = 3
	maxMembers    = 10
	maxValueChars = 240
)

var (
	reached, written int64
	log              = os.Getenv("REDGREEN_PROBE_LOG")
	testFunction     = regexp.MustCompile(`^(?:.*/)?[^./]+\.((?:Test|Example|Fuzz)[^.]*)`)
)

type test interface {
	Failed() bool
	Name() string
}

// Site is a statement, with the names in scope there between blanks.
type Site struct {
	ID    int
	Path  string
	Line  int
	Names string
}

// Call follows one call of a function that holds sites.
type Call struct {
	site    Site
	values  func() []interface{}
	order   int64
	passing []test
}

// Before is called before a site's statement. The values are read only if it fails.
func (c *Call) Before(site Site, values func() []interface{}) {
	*c = Call{site: site, values: values, order: atomic.AddInt64(&reached, 1)}
	if !strings.HasSuffix(site.Path, "_test.go") {
		return
	}
	for _, value := range values() {
		if t, ok := asTest(value); ok && !t.Failed() {
			c.passing = append(c.passing, t)
		}
	}
}

// After tells an assertion that failed from one that held, and from a line that only logs.
func (c *Call) After() {
	for _, t := range c.passing {
		if t.Failed() {
			c.record(t.Name())
			break
		}
	}
	*c = Call{}
}

// Leave is deferred. It finds a panic on the stack, because recovering it would change what the program does.
func (c *Call) Leave() {
	if c.values == nil {
		return
	}
	counters := make([]uintptr, maxStackDepth)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	isPanicking, isAtSite, name := false, false, ""
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		isPanicking = isPanicking || frame.Function == "runtime.gopanic"
		isAtSite = isAtSite || frame.Line == c.site.Line && strings.HasSuffix(frame.File, "/"+c.site.Path)
		if match := testFunction.FindStringSubmatch(frame.Function); match != nil {
			name = match[1]
		}
	}
	if !isPanicking {
		c.After()
	} else if isAtSite {
		c.record(name)
	}
}

func (c *Call) record(name string) {
	if atomic.AddInt64(&written, 1) > maxRecords {
		return
	}
	names, variables := strings.Fields(c.site.Names), []map[string]string{}
	for i, value := range c.values() {
		if _, ok := asTest(value); !ok {
			variables = append(variables, map[string]string{"name": names[i], "value": cut(show(reflect.ValueOf(value), 0))})
		}
	}
	if file, err := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0600); err == nil {
		defer file.Close()
		json.NewEncoder(file).Encode(map[string]interface{}{"site": c.site.ID, "test": name, "order": c.order, "variables": variables})
	}
}

func asTest(value interface{}) (test, bool) {
	t, ok := value.(test)
	return t, ok && reflect.TypeOf(t).String() == "*testing.T" && !reflect.ValueOf(t).IsNil()
}

// show calls none of the repository's methods, which could block, panic or never end.
func show(v reflect.Value, depth int) string {
	switch v.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.String:
		return fmt.Sprintf("%.*q", maxValueChars, v.String())
	case reflect.Interface:
		return show(v.Elem(), depth)
	case reflect.Ptr, reflect.Map, reflect.Slice, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return "nil"
		}
	}
	if v.CanInterface() && (v.Type() == reflect.TypeOf(time.Time{}) || v.Type() == reflect.TypeOf(time.Second)) {
		return fmt.Sprint(v.Interface())
	}
	switch v.Kind() {
	case reflect.Ptr:
		if kind := v.Elem().Kind(); kind == reflect.Ptr || kind == reflect.Interface {
			return v.Type().String()
		}
		return "&" + show(v.Elem(), depth)
	case reflect.Slice, reflect.Array:
		return "[" + members(v.Len(), depth, func(i int) string { return show(v.Index(i), depth+1) }) + "]"
	case reflect.Map:
		entries := v.MapRange()
		return "map[" + members(v.Len(), depth, func(int) string {
			entries.Next()
			return show(entries.Key(), depth+1) + ": " + show(entries.Value(), depth+1)
		}) + "]"
	case reflect.Struct:
		return v.Type().Name() + "{" + members(v.NumField(), depth, func(i int) string {
			return v.Type().Field(i).Name + ": " + show(v.Field(i), depth+1)
		}) + "}"
	case reflect.Bool:
		return fmt.Sprint(v.Bool())
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return fmt.Sprint(v.Int())
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return fmt.Sprint(v.Uint())
	case reflect.Float32, reflect.Float64:
		return fmt.Sprint(v.Float())
	case reflect.Complex64, reflect.Complex128:
		return fmt.Sprint(v.Complex())
	}
	return v.Type().String()
}

func members(count, depth int, member func(int) string) string {
	var shown []string
	for i := 0; i < count && i < maxMembers && depth < maxDepth; i++ {
		shown = append(shown, member(i))
	}
	if len(shown) < count {
		shown = append(shown, fmt.Sprintf("… %d in all", count))
	}
	return strings.Join(shown, ", ")
}

func cut(text string) string {
	if runes := []rune(text); len(runes) > maxValueChars {
		return string(runes[:maxValueChars]) + "…"
	}
	return text
}
