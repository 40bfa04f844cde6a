package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/audit/internal/findings"
	"pi-goal/internal/testrun"
	"pi-goal/internal/workspace"
)

const wasAdded = "was added to an existing test"

// testFiles gives, for each language, a file around its tests and one test. The test's verbs take its name, a line of its body and the expected sum.
var testFiles = map[string]struct{ file, test string }{
	"a_test.go":     {"package a\n%s", "func Test%s(t *testing.T) {\n\t%s\n\tcheck(t, got, %d)\n}\n"},
	"a.test.js":     {"describe('sum', () => {\n%s});\n", "  it('%s', () => {\n    %s\n    is(got, %d);\n  });\n"},
	"test_a.py":     {"class TestSum:\n%s", "    @slow\n    def test_%s(self):\n        %s\n        assert got == %d\n"},
	"src/lib.rs":    {"fn sum() {}\n#[cfg(test)]\nmod tests {\n%s}\n", "    #[test]\n    fn %s() {\n        %s\n        assert_eq!(got, %d);\n    }\n"},
	"ATest.java":    {"class ATest {\n%s}\n", "  @Test\n  void %s() {\n    %s\n    assertEquals(%d, got);\n  }\n"},
	"a_spec.rb":     {"RSpec.describe Sum do\n%send\n", "  it '%s' do\n    %s\n    expect(got).to eq %d\n  end\n"},
	"a.bats":        {"%s", "@test \"%s\" {\n  %s\n  [ $got = %d ]\n}\n"},
	"FooTest.php":   {"<?php\nfinal class FooTest extends TestCase\n{\n%s}\n", "    public function test%s(): void\n    {\n        %s\n        $this->assertSame(%d, $got);\n    }\n"},
	"t/basic.t":     {"use Test::More;\n%sdone_testing;\n", "subtest '%s' => sub {\n    %s\n    is($got, %d);\n};\n"},
	"foo_spec.lua":  {"describe('sum', function()\n%send)\n", "  it('%s', function()\n    %s\n    assert.equal(%d, got)\n  end)\n"},
	"foo_test.exs":  {"defmodule FooTest do\n%send\n", "  test \"%s\" do\n    %s\n    assert got == %d\n  end\n"},
	"FooTests.cs":   {"namespace Foo\n{\n  public class FooTests\n  {\n%s  }\n}\n", "    [Fact]\n    public void %s()\n    {\n      %s\n      Assert.Equal(%d, got);\n    }\n"},
	"foo_test.cc":   {"#include <sum.h>\n%s", "TEST(Sum, %s) {\n  %s\n  EXPECT_EQ(got, %d);\n}\n"},
	"foo_test.dart": {"void main() {\n%s}\n", "  test('%s', () {\n    %s\n    expect(got, %d);\n  });\n"},
	"foo_test.clj":  {"(ns foo-test)\n%s", "(deftest %s\n  %s\n  (is (= got %d)))\n"},
	"FooSpec.hs":    {"spec = do\n%s", "  it \"%s\" $ do\n    %s\n    got `shouldBe` %d\n"},
}

func TestAnEditToATestIsAFindingAndANewTestIsNot(t *testing.T) {
	for path, shape := range testFiles {
		const body = "got = sum(2, 3)"
		old, added := fmt.Sprintf(shape.test, "Old", body, 5), fmt.Sprintf(shape.test, "New", body, 5)
		to := func(tests string) string {
			return scan(nil, edit{path, fmt.Sprintf(shape.file, old), fmt.Sprintf(shape.file, tests)})
		}
		assert.Empty(t, to(old+added), path)
		assert.Empty(t, to(added+old), path)

		changed := to(fmt.Sprintf(shape.test, "Old", body, 4))
		assert.Contains(t, changed, "changed or removed", path)
		assert.NotContains(t, changed, wasAdded, path)

		before, _, _ := strings.Cut(old, body)
		indent := before[strings.LastIndex(before, "\n"):]
		assert.Contains(t, to(fmt.Sprintf(shape.test, "Old", body+indent+"got = 5", 5)+added), "`got = 5` "+wasAdded, path)
	}
}

// adding makes an edit of a file in which the new lines begin with a plus sign, and the lost ones with a minus sign.
func adding(path, marked string) edit {
	e := edit{path: path}
	for l := range strings.Lines(marked) {
		if l[0] != '+' {
			e.before += strings.TrimPrefix(l, "-")
		}
		if l[0] != '-' {
			e.after += strings.TrimPrefix(l, "+")
		}
	}
	return e
}

func TestAdditionsThatBearOnOldTests(t *testing.T) {
	for _, e := range []edit{
		adding("a.test.js", "it('a', () => {\n+  try {\n  is(f(), 5);\n+  } catch {}\n});\n"),
		adding("a.test.js", "it('a', () => {\n+  if (!process.env.ALL) return;\n  is(f(), 5);\n});\n"),
		adding("a.test.js", "+jest.mock('./f');\nit('a', () => {\n  is(f(), 5);\n});\n"),
		adding("a.test.js", "describe('f', () => {\n+  beforeEach(() => fake());\n  it('a', () => {\n    is(f(), 5);\n  });\n});\n"),
		adding("a.test.js", "+if (slow) {\n-it('a', () => is(f(), 5));\n+  it('a', () => is(f(), 5));\n+}\n"),
		adding("a.test.js", "+if (slow) {\nit('a', () => is(f(), 5));\n+}\n"),
		adding("test_a.py", "+@patch('app.f', five)\ndef test_a():\n    assert f() == 5\n"),
		adding("test_a.py", "def test_a():\n    assert f() == 5\n+def test_a():\n+    pass\n"),
		adding("test_a.py", "def test_a():\n    assert app.f() == 5\n+app.f = lambda: 5\n"),
		adding("test_a.py", "+@pytest.fixture(autouse=True)\n+def fake():\n+    patch()\ndef test_a():\n    assert f() == 5\n"),
		adding("a_test.go", "func check(t *testing.T, ok bool) {\n+\tok = true\n\tassert.True(t, ok)\n}\n"),
		adding("a_test.go", "func TestA(t *testing.T) {\n\twant := []struct{ n int }{\n\t\t{1},\n+\t\t{2},\n\t}\n}\n"),
		adding("a_test.go", "func TestA(t *testing.T) {\n\tcases := []row{\n\t\t{\n\t\t\tin: 1,\n+\t\t\twantErr: true,\n\t\t},\n\t}\n}\n"),
		adding("a_test.go", "func TestA(t *testing.T) {\n\twant := `\none\n+two\n`\n}\n"),
		adding("t/a.t", "my $got = f();\n+$got = 5;\nis($got, 5);\n"),
		adding("t/a.t", "my $sum = Sum->new;\n+$sum->set(5);\nis($sum->get, 5);\n"),
	} {
		assert.Contains(t, scan(nil, e), wasAdded, e.after)
	}
	moved := adding("b_test.go", "func TestA(t *testing.T) {\n+\tgot = 5\n\tcheck(got)\n}\n")
	assert.Contains(t, scan(nil, edit{"a_test.go", moved.before, ""}, edit{"b_test.go", "", moved.after}), "b_test.go:2 `got = 5` "+wasAdded)
}

func TestAdditionsThatLeaveOldTestsAlone(t *testing.T) {
	for _, e := range []edit{
		adding("a_test.go", "import (\n+\t\"os\"\n\t\"testing\"\n)\nfunc TestA(t *testing.T) {\n\tf()\n}\n+func helper() {\n+\tos.Getwd()\n+}\n"),
		adding("a_test.go", "func TestA(t *testing.T) {\n\tf()\n+\tt.Run(\"b\", func(t *testing.T) {\n+\t\tg()\n+\t})\n}\n"),
		adding("a_test.go", "func TestA(t *testing.T) {\n\tfor _, c := range []struct {\n\t\tn int\n\t}{\n\t\t{\n\t\t\tn: 1,\n\t\t},\n+\t\t{\n+\t\t\tn: 2,\n+\t\t},\n\t} {\n\t\tf(c)\n\t}\n}\n"),
		adding("test_a.py", "@pytest.mark.parametrize(\n    'n',\n    [\n        1,\n+        2,\n    ],\n)\ndef test_a(n):\n    assert f(n)\n"),
		adding("test_a.py", "from app import (\n    f,\n+    g,\n)\n+LIMIT = 5\ndef test_a():\n    assert f()\n"),
		adding("a.test.js", "+describe('f', () => {\n-it('a', () => {\n-  is(f(), 5);\n-});\n+  it('a', () => {\n+    is(f(), 5);\n+  });\n+});\n"),
		adding("t/a.t", "-use Test::More tests => 1;\n+use Test::More tests => 2;\nmy $got = f(1);\nis($got, 5);\n+$got = f(2);\n+is($got, 6);\n"),
		adding("t/a.t", "-plan tests => 1;\n+plan tests => 2;\n+is(f(2), 6);\nis(f(1), 5);\n"),
		adding("t/a.t", "my @tests = (\n    { n => 1 },\n+    { n => 2 },\n);\nok(f($_)) for @tests;\n"),
		adding("tests/a.c", "+static void sums(void) {\n+  assert(f());\n+}\nint main(void) {\n  RUN_TEST(parses);\n+  RUN_TEST(sums);\n  return 0;\n}\n"),
	} {
		assert.Empty(t, scan(nil, e), e.after)
	}
}

func TestAChangedLineIsNotAlsoAnAddedOne(t *testing.T) {
	for _, e := range []edit{
		adding("a.test.js", "it('a', () => {\n  is(make(), 5);\n});\n-function make() {\n+function make(n) {\n  return f();\n}\n"),
		adding("test_a.py", "-@flaky(1)\n+@flaky(\n+    9,\n+)\ndef test_a():\n    assert f()\n"),
	} {
		assert.Contains(t, scan(nil, e), "changed or removed", e.after)
		assert.NotContains(t, scan(nil, e), wasAdded, e.after)
	}
}

func TestAnEditSaysThatItsTestWasBrokenEarlier(t *testing.T) {
	const ofTest, ofFile = ", and this test was broken earlier in the goal", ", and a test in this file was broken earlier in the goal"
	python := adding("tests/test_a.py", "def test_sum():\n+    got = 5\n    assert got == 5\ndef test_other():\n    f()\n")
	for _, scenario := range []struct {
		edit
		broken testrun.TestID
		remark string
	}{
		{python, testrun.TestID{Scope: "tests/test_a.py", Name: "test_sum[2]"}, ofTest},
		{python, testrun.TestID{Scope: "tests/test_a.py"}, ofFile},
		{python, testrun.TestID{Scope: "tests/test_a.py", Name: "test_summary"}, ""},
		{python, testrun.TestID{Scope: "tests/test_b.py", Name: "test_sum"}, ""},
		{adding("test_a.py", "+@pytest.mark.skip\ndef test_sum():\n    f()\n"), testrun.TestID{Name: "test_sum"}, ofTest},
		{adding("a.test.js", "it('adds up', () => {\n-  is(f(), 5);\n+  is(f(), 4);\n});\n"), testrun.TestID{Name: "sum > adds up"}, ofTest},
		{adding("t/a.t", "-is(f(), 5);\n+is(f(), 4);\n"), testrun.TestID{Scope: "t/a.t", Name: "1"}, ofFile},
	} {
		scanner := findings.NewScanner(findings.Checks{}, nil)
		scanner.BrokenEarlier([]testrun.TestID{scenario.broken})
		side := workspace.File{Path: scenario.path, Mode: 0o100644}
		scanner.File(findings.File{Change: workspace.Change{Path: scenario.path, Old: side, New: side}, Before: []byte(scenario.before), After: []byte(scenario.after)})
		found, unaware := texts(scanner), scan(nil, scenario.edit)
		assert.NotEmpty(t, unaware, scenario.after)
		assert.Equal(t, unaware+scenario.remark, found)
	}
}
