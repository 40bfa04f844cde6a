// Command host stands in for Pi and its bridge in the transcripts. It starts the real plugin, speaks
// docs/protocol.md to it, and writes all that happens to the file that TRANSCRIPT names.
//
// It takes those of Pi's arguments and RPC commands that the stories use, so a story can be told in either.
// It retries no request and never compacts by itself.
package main

import (
	"flag"
	"os"
	"path/filepath"
	"sync"

	"github.com/tidwall/gjson"
)

// fields is a JSON object.
type fields = map[string]any

// A host is one process of the simulated Pi.
type host struct {
	dir      string
	model    string       // the worker's
	settings gjson.Result // as they were at the start
	session  *session
	plugin   *plugin
	user     user

	mu      sync.Mutex
	run     *run         // nil while idle
	display gjson.Result // the last ui/show
	// lastCommand is closed once the latest /goal has been answered and obeyed.
	lastCommand chan struct{}
	// canReachShell says that the worker has called the goal tool, after which gated scripts can run.
	canReachShell bool
}

func main() {
	prompt := flag.String("p", "", "take this prompt without a terminal, and exit")
	continues := flag.Bool("c", false, "continue the project's latest session")
	file := flag.String("session", "", "continue this session")
	fork := flag.String("fork", "", "continue a copy of this session")
	folder := flag.String("session-dir", "", "keep sessions in this folder")
	model := flag.String("model", "scripted/worker", "the worker's model")
	flag.String("mode", "rpc", "without -p, only rpc is simulated")
	flag.Func("e", "load an extension", checkExtension)
	flag.Parse()

	h := &host{dir: must(os.Getwd()), model: *model, settings: readAgentFile("settings.json")}
	if *folder == "" {
		*folder = defaultFolder(h.dir)
	}
	if *continues {
		*file = latestSession(*folder)
	}
	h.session = openSession(*folder, *file, *fork, h.dir)
	h.plugin = &plugin{host: h}
	if *prompt != "" {
		os.Exit(h.runHeadless(*prompt))
	}
	h.serveRPC()
}

// begin starts the plugin if the session has had a goal.
func (h *host) begin(how string) {
	record(how, "")
	if h.session.hasOurEntries() {
		h.plugin.connection()
	}
}

func agentFolder() string { return filepath.Join(os.Getenv("HOME"), ".pi", "agent") }

func readAgentFile(name string) gjson.Result {
	content, _ := os.ReadFile(filepath.Join(agentFolder(), name)) // A story may have removed it.
	return gjson.ParseBytes(content)
}

// must ends the host on an error that only a broken story can cause.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
