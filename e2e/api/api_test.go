// The exported Go names are frozen. names.txt lists each with its type, and any change to them must show there.
package api_test

import (
	"flag"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "add new names to the list; nothing is ever taken out")

const list = "names.txt"

func TestTheExportedNamesAreTheListedOnes(t *testing.T) {
	content, err := os.ReadFile(list)
	require.NoError(t, err)
	listed := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	exported := exportedNames(t)
	if *update {
		listed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, exported))))
		require.NoError(t, os.WriteFile(list, []byte(strings.Join(listed, "\n")+"\n"), 0o600))
	}
	assert.Empty(t, without(listed, exported), "these are gone or have changed, which breaks their users; move a leftover to deprecated.go")
	assert.Empty(t, without(exported, listed), "these are new; unexport them, or run go test ./e2e/api -update")
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// exportedNames describes what each package that another module could import exports.
func exportedNames(t *testing.T) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "../../cmd/pi-goal").Output()
	require.NoError(t, err)
	compiled := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var names []string
	for path := range compiled {
		isPublic := strings.HasPrefix(path, "pi-goal/") && !strings.Contains(path, "/internal/") && !strings.Contains(path, "/cmd/")
		if !isPublic {
			continue
		}
		pkg, err := packages.Import(path)
		require.NoError(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				names = append(names, describe(pkg.Name()+"."+name, object)...)
			}
		}
	}
	return names
}

// describe gives a line for an object, and for a type also one for each of its fields and methods.
func describe(name string, object types.Object) []string {
	if _, isType := object.(*types.TypeName); !isType {
		return []string{name + " " + typeOf(object.Type())}
	}
	lines := []string{name + " type"}
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if !isNamed {
		return lines
	}
	if object.Pkg() == named.Obj().Pkg() && object != named.Obj() {
		return []string{name + " = " + named.Obj().Name()}
	}
	members := slices.Collect(named.Methods())
	switch underlying := named.Underlying().(type) {
	case *types.Interface:
		members = slices.Collect(underlying.Methods())
	case *types.Struct:
		for field := range underlying.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" "+typeOf(field.Type()))
			}
		}
	}
	for _, method := range members {
		if method.Exported() {
			lines = append(lines, name+"."+method.Name()+" "+typeOf(method.Type()))
		}
	}
	return lines
}

// typeOf leaves out the names of packages and parameters, which may change freely.
func typeOf(t types.Type) string {
	signature, isFunction := t.(*types.Signature)
	if !isFunction {
		return types.TypeString(t, func(*types.Package) string { return "" })
	}
	join := func(tuple *types.Tuple) string {
		var all []string
		for variable := range tuple.Variables() {
			all = append(all, typeOf(variable.Type()))
		}
		return "(" + strings.Join(all, ", ") + ")"
	}
	return "func" + join(signature.Params()) + " " + join(signature.Results())
}
