package checklist

import (
	"path"
	"regexp"
	"strings"
)

var (
	markdownName       = regexp.MustCompile(`(?i)\.(md|mdx|mdc|markdown)$`)
	otherName          = regexp.MustCompile(`(?i)\.(rst|adoc|org|feature)$`)
	plainName          = regexp.MustCompile(`(?i)^[^.]+$|\.txt$`)
	binaryDocumentName = regexp.MustCompile(`(?i)\.(pdf|docx?|odt)$`)
	planName           = regexp.MustCompile(`(?i)(^|[-_. ])(tasks?|prd|plan|todos?|stories|backlog|roadmap|checklist|features|(feature|task|todo)[-_]?list)([-_. ][^-_.]+)?\.\w+$`)
	dataName           = regexp.MustCompile(`(?i)\.(ya?ml|toml|json[lc5]|csv|xlsx)$`)
)

// IsMarkdown reports whether a file has a Markdown extension.
func IsMarkdown(name string) bool { return markdownName.MatchString(name) }

// IsNamedLikePlan reports whether a file has a name such as tasks.md or prd-login.json.
func IsNamedLikePlan(name string) bool { return planName.MatchString(path.Base(name)) }

// IsJSON reports whether a file is JSON that is named like a plan.
func IsJSON(name string) bool { return HasJSONExtension(name) && IsNamedLikePlan(name) }

// HasJSONExtension reports whether a file is JSON, whether or not it is a plan.
func HasJSONExtension(name string) bool { return strings.EqualFold(path.Ext(name), ".json") }

// IsInOtherFormat reports whether a file is named like a plan, but is in a format for data that [Read] does not know.
func IsInOtherFormat(name string) bool {
	return dataName.MatchString(name) && IsNamedLikePlan(name)
}

// IsDocument reports whether a file counts as a plan when the user names only its folder.
func IsDocument(name string) bool {
	return IsMarkdown(name) || IsJSON(name) || otherName.MatchString(name)
}

// IsPlainText reports whether a file has the extension .txt, or none. People write task lists in such files too.
func IsPlainText(name string) bool { return plainName.MatchString(path.Base(name)) }

// IsBinaryDocument reports whether a file is a document in a binary format, such as PDF.
func IsBinaryDocument(name string) bool { return binaryDocumentName.MatchString(name) }
