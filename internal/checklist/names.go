package checklist

import (
	"path"
	"regexp"
)

var (
	markdownName       = regexp.MustCompile(`(?i)\.(md|mdx|mdc|markdown)$`)
	otherName          = regexp.MustCompile(`(?i)\.(rst|adoc|feature)$`)
	plainName          = regexp.MustCompile(`(?i)^[^.]+$|\.txt$`)
	binaryDocumentName = regexp.MustCompile(`(?i)\.(pdf|docx?|odt)$`)
	jsonName           = regexp.MustCompile(`(?i)(^|[-_.])(tasks?|prd|plan|todos?|stories|backlog|features|feature[-_]list)\.json$`)
)

// IsMarkdown reports whether a file has a Markdown extension.
func IsMarkdown(name string) bool { return markdownName.MatchString(name) }

// IsJSON reports whether a file is JSON that is named like a plan.
func IsJSON(name string) bool { return jsonName.MatchString(path.Base(name)) }

// IsDocument reports whether a file counts as a plan when the user names only its folder.
func IsDocument(name string) bool {
	return IsMarkdown(name) || IsJSON(name) || otherName.MatchString(name)
}

// IsPlainText reports whether a file has the extension .txt, or none. People write task lists in such files too.
func IsPlainText(name string) bool { return plainName.MatchString(path.Base(name)) }

// IsBinaryDocument reports whether a file is a document in a binary format, such as PDF.
func IsBinaryDocument(name string) bool { return binaryDocumentName.MatchString(name) }
