package project_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/project"
)

func TestATestInAnyLanguageIsNotTestData(t *testing.T) {
	for path := range strings.FieldsSeq("tests/FooTest.php t/basic.t t/lib/Util.pm spec/foo_spec.lua test/foo_test.exs src/parse_test.cc src/App.Tests/Sum.cs test/a_SUITE.erl") {
		assert.True(t, project.IsTest(path), path)
		assert.False(t, project.IsTestData(path), path)
	}
	for path := range strings.FieldsSeq("src/Latest.php lib/Test.pm lib/foo/test.ex lib/child_spec.ex src/TypeSpec.cs src/Contest.java src/LabTests/list.tsx") {
		assert.True(t, project.IsSource(path), path)
		assert.False(t, project.IsTest(path) || project.IsTestData(path), path)
	}
	assert.True(t, project.IsTestData("tests/seed.sql"))
}

func TestTestFilesAreThoseThatARunnerPicksUp(t *testing.T) {
	for _, scenario := range []struct {
		language      project.LanguageName
		tests, others string
	}{
		{"PHP", "tests/SumTest.php tests/Support/StrTest.php", "tests/bootstrap.php run-tests.php tests/TestCase.php tests/Sum.php src/ABTest.php vendor/a/tests/ATest.php tests/Fixtures/BadTest.php"},
		{"Perl", "t/basic.t t/deep/01.more.t lib/Sum.t", "t/lib/Util.pm lib/Test.pm examples/app/t/a.t _templates/new/page.ejs.t"},
		{"Julia", "test/runtests.jl", "src/Sum.jl"},
		{"Elixir", "test/sum_test.exs", "test/test_helper.exs test/support/conn.ex lib/foo/test.ex deps/a/test/a_test.exs"},
		{"Lua", "tests/run.lua", "tests/helper.lua tests/data/input.lua"},
		{project.C, "tests/parse.c", "tests/parse.h tests/common.c src/test_mode.c"},
		{project.C, "src/parse_test.cc", "tests/main.cc"},
		{project.Ruby, "test/test_sum.rb", "test/test_helper.rb test/support/test_server.rb lib/test_runner.rb"},
		{project.Python, "src/shop/tests.py tests/docs/test_build.py tests/test_utils.py", "tests/conftest.py docs/test_a.py .github/test_a.py src/shop/test.py"},
		{project.Java, "src/test/java/com/example/SumTest.java", "src/main/java/LoadTest.java src/main/java/Contest.java"},
		{project.JavaScript, "test/app.js", "src/commands/test.js src/test-utils.js test/setup.js benchmarks/a.test.js"},
		{project.JavaScript, "src/config.test.js", "tools/test-server.js"},
		{project.Rust, "src/tests.rs tests/cli.rs", "tests/common/mod.rs"},
		{project.Shell, "cli.bats tests/test_cli.sh", "test.sh scripts/run-tests.sh tests/env.sh"},
		{project.Go, "", "tests/server.go testdata/a_test.go tests/seed.sql"},
	} {
		tree := project.Tree{Paths: slices.Sorted(strings.FieldsSeq(scenario.tests + " " + scenario.others)), Read: func(string) []byte { return nil }}
		want := project.Tests{}
		if scenario.tests != "" {
			want[scenario.language] = slices.Sorted(strings.FieldsSeq(scenario.tests))
		}
		assert.Equal(t, want, project.TestFiles(tree))
	}
}

func TestSourceThatHoldsTheOnlyTestsIsATestFile(t *testing.T) {
	tree := treeOf(files{"src/sum.zig": "test \"sum\" {\n}\n", "src/main.zig": "pub fn main() void {}\n"})
	assert.Equal(t, project.Tests{"Zig": {"src/sum.zig"}}, project.TestFiles(tree))
}
