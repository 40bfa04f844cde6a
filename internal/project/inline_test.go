package project_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/project"
)

func TestOnlyTheTestsOfARustFileAreSwapped(t *testing.T) {
	const file = "#[cfg(test)]\nuse a::{b, c};\nfn f() -> i32 { %[1]d }\n/// Tests.\n#[allow(unused)]\n#[cfg(test)]\nmod tests {\n" +
		"    // }\n    #[test]\n    fn a() { g('}', \"}\", r#\"\"}\"#); assert_eq!(f(), %[2]d); }\n}\nconst S: &str = \"#[cfg(test)] %[1]d\";\n"
	version := func(code, expected int) []byte { return fmt.Appendf(nil, file, code, expected) }
	const bare = "\nfn f() -> i32 { 4 }\n\nconst S: &str = \"#[cfg(test)] 4\";\n"
	for name, scenario := range map[string]struct {
		content, other, merged []byte
		differs                bool
	}{
		"an assertion changed": {version(4, 4), version(5, 5), version(4, 5), true},
		"only code changed":    {version(4, 5), version(5, 5), version(4, 5), false},
		"no other version":     {version(4, 4), nil, []byte(bare), true},
		"the tests were lost":  {[]byte("fn g() {}"), []byte("fn f() {}\n#[test]\nfn a() {}"), []byte("fn g() {}\n#[test]\nfn a() {}\n"), true},
		"code without tests":   {[]byte("#[cfg(not(test))]\nfn g() {}"), nil, []byte("#[cfg(not(test))]\nfn g() {}"), false},
	} {
		merged, differs, ok := project.WithInlineTestsOf(scenario.content, scenario.other)
		assert.True(t, ok, name)
		assert.Equal(t, scenario.differs, differs, name)
		assert.Equal(t, string(scenario.merged), string(merged), name)
	}
}

func TestRustTestsThatCannotBeSwapped(t *testing.T) {
	for old, canSwap := range map[string]bool{
		"/// ```\n/// assert_eq!(f(), 5);\n/// ```\nfn f() {}\n":                false,
		"/**\n```\nassert_eq!(f(), 5);\n```\n*/\nfn f() {}\n":                   false,
		"mod a {\n#[cfg(test)]\nmod tests {\n#[test]\nfn a() { is(5) }\n}\n}\n": false,
		"#[cfg(test)]\nmod tests {\nfn a() { is(5) }\n":                         false,
		"/* /* */ } */\n#[test]\nfn a() { is(5) }\n":                            false,
		"/// ```text\n/// 5\n/// ```\nfn f() {}\n":                              true,
		"/// ```\n/// f();\n/// ```\nfn f() { 5 }\n":                            true,
	} {
		now := strings.Replace(old, "5", "4", 1)
		merged, differs, ok := project.WithInlineTestsOf([]byte(now), []byte(old))
		assert.Equal(t, canSwap, ok, old)
		assert.Equal(t, !canSwap, differs, old)
		assert.Equal(t, now, string(merged), old)
	}
}
