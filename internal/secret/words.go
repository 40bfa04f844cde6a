package secret

import (
	"regexp"
	"strings"
)

// This file decides whether one name, or one value, looks like that of a secret.

const secretWords = `secrets?|pass(word|wd|phrase)?|pwd?|tokens?|keys?|auth|authorization|credentials?|salt|pat|bearer|basic|` +
	`[a-z]+(secret|password|token)|(api|access|secret|private|auth|account|license)key`

// These match a name in lower case, with an underscore between its words.
var (
	secretWordLast     = regexp.MustCompile(`(^|_)(` + secretWords + `)[_\d]*$`)
	secretWordAnywhere = regexp.MustCompile(`(^|_)(` + secretWords + `)(_|\d|$)`)
	strongWordAnywhere = regexp.MustCompile(`secret|passw|api_?key`)
	// notSecret matches the name of something that is public, or that only describes a secret.
	notSecret = regexp.MustCompile(`public|publishable|(^|_)(sort|cache|partition|primary|foreign|storage|idempotency|site|pub)_?keys?$|` +
		`_(id|name|type|url|uri|path|file|dir|header|host|domain|endpoint|user|username|email|prefix|algorithm|provider|region|arn|policy|expiry|ttl)s?$`)
)

var wordBreak = regexp.MustCompile(`([a-z\d])([A-Z])|[^A-Za-z\d]+`)

func inSnakeCase(name string) string {
	return strings.ToLower(wordBreak.ReplaceAllString(name, "${1}_${2}"))
}

func endsInSecretWord(name string) bool {
	name = inSnakeCase(name)
	return secretWordLast.MatchString(name) && !notSecret.MatchString(name)
}

// namesSecret reports whether a setting of a credential file is a secret. Under a name such as AUTH_MODE, the value decides.
func namesSecret(name, value string) bool {
	name = inSnakeCase(name)
	isClear := secretWordLast.MatchString(name) || strongWordAnywhere.MatchString(name)
	isLikely := secretWordAnywhere.MatchString(name) && looksRandom(value)
	return (isClear || isLikely) && !notSecret.MatchString(name)
}

var placeholder = regexp.MustCompile(`(?i)example|placeholder|change[_ -]?(me|this|it)|replace[_ -]?(me|this|with)|redacted|x{6}|\*{3}|0{10}|\.{3}$|` +
	`(^|[_ -])(your|dummy|fake|todo|insert)[_ -]|[_ -]here$|^<.*>$|^\[.*\]$|^\$[({]|\{\{.*\}\}|(?-i:^\$[A-Z_]+$|^%[A-Z_]+%$)`)

// isPlaceholder reports whether a value only shows where a secret would go, or refers to one elsewhere.
func isPlaceholder(value string) bool {
	// Only the start is examined, because a long key could hold one of those words by chance.
	const examined = 100
	return placeholder.MatchString(value[:min(len(value), examined)])
}

// identifier matches whole words with one number among them, as in bufferToBase64Url.
var identifier = regexp.MustCompile(`^([a-z]{3,}|[A-Z][a-z]+|[_-])+\d{1,3}([A-Z][a-z]+|[_-][a-z]*)*$`)

// looksRandom reports whether a word looks like a key: it has a digit, and often switches between digits, lower case and upper case.
func looksRandom(word string) bool {
	const charactersPerChange = 6
	changes := 0
	hasDigit := false
	for i := 1; i < len(word); i++ {
		before, next := word[i-1], word[i]
		hasDigit = hasDigit || isDigit(before) || isDigit(next)
		crossesDigit := isAlphanumeric(before) && isAlphanumeric(next) && isDigit(before) != isDigit(next)
		if crossesDigit || (isLower(before) && isUpper(next)) {
			changes++
		}
	}
	return hasDigit && changes >= 2 && changes*charactersPerChange >= len(word) && !identifier.MatchString(word)
}
