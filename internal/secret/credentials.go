package secret

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-goal/internal/text"
)

// This file reads a project's credential files.

// shortestValue is the length below which a value could well be an ordinary word of the code.
const shortestValue = 12

// A Value is a secret from a credential file.
type Value struct {
	File string `json:"file"`
	Text string `json:"text"`
}

// A File is a file's path and content.
type File struct {
	Path    string
	Content []byte
}

// Values returns the secrets of the credential files among files, in their order.
// A value without digits that is also in a template, such as .env.example, is not a secret.
func Values(files []File) []Value {
	var values []Value
	isInTemplate := map[string]bool{}
	for _, file := range files {
		for _, value := range valuesIn(file.Path, file.Content) {
			if !isTemplate(file.Path) {
				values = append(values, Value{file.Path, value})
			} else if !strings.ContainsAny(value, digits) {
				isInTemplate[value] = true
			}
		}
	}
	return slices.DeleteFunc(values, func(value Value) bool { return isInTemplate[value.Text] })
}

// InEnvironment returns the secrets among variables, which have the form of [os.Environ].
func InEnvironment(variables []string) []Value {
	// PWD and SSH_AUTH_SOCK have the names of secrets, and their paths may look random.
	variables = slices.DeleteFunc(slices.Clone(variables), func(variable string) bool {
		_, value, _ := strings.Cut(variable, "=")
		_, err := os.Lstat(value)
		return err == nil
	})
	return Values([]File{{Path: ".env", Content: []byte(strings.Join(variables, "\n"))}})
}

var (
	// setting matches NAME=value and "name: value". It also matches in a comment, where people keep the keys that are not in use.
	setting = regexp.MustCompile(`^[\s#;-]*(?:(?:export|set)\s+)?(?:([^\s="']+)\s*=|["']?([\w.-]+)["']?\s*[:=])\s*(.*)`)
	// innerSetting matches a setting within a line, as in a connection string, a URL's query or an inline table.
	innerSetting = regexp.MustCompile(`[;&?{,="]\s*["']?([\w.-]+)["']?\s*[:=]\s*("[^"]*"|'[^']*'|[^\s;&?,"'}]+)`)
	// yamlBlock matches what stands between a name and a value that begins on the next line.
	yamlBlock = regexp.MustCompile(`: +[|>][+-]?\s*\n\s+`)
	// quoted matches a value that is in quotes.
	quoted          = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|` + "`([^`]*)`)")
	trailingComment = regexp.MustCompile(`\s+[#;].*`)
	netrcPassword   = regexp.MustCompile(`(?:^|\s)password\s+(\S+)`)
	// anyURLPassword allows for the signs that people leave unescaped in a password.
	anyURLPassword = regexp.MustCompile(`://[^\s:/@]*:([^\s"']+)@`)
	// urlUser matches a URL's user, in whose place some services want their token.
	urlUser = regexp.MustCompile(`://([\w-]+)[:@]`)
	// location matches a URL or a file's path, which says where a secret is.
	location   = regexp.MustCompile(`^(\w+://|\.{1,2}/|~/|[A-Za-z]:\\)|^[\w./-]+\.(json|pem|key|p8|p12|jks|txt)$|^(/[a-z][a-z\d._-]*){2,}$`)
	authScheme = regexp.MustCompile(`^(?i:bearer|basic|token) `)
)

// valuesIn returns the secrets of one credential file. None holds a line break.
func valuesIn(name string, content []byte) []string {
	decoded, _ := text.Decode(content)
	var values []string
	add := func(value string) {
		value = authScheme.ReplaceAllString(strings.TrimSpace(value), "")
		if len(value) >= shortestValue && !strings.ContainsAny(value, "\r\n") && !isPlaceholder(value) && !location.MatchString(value) {
			values = append(values, value)
		}
	}
	isJSON := gjson.Valid(decoded) && strings.ContainsAny(decoded, "{[")
	walkSettings(decoded, isJSON, func(name, value string) {
		// A private key is taken line by line below.
		if namesSecret(name, value) && !strings.HasPrefix(value, "-----BEGIN") {
			add(value)
		}
	})
	for _, line := range linesOf(decoded) {
		for _, groups := range anyURLPassword.FindAllStringSubmatch(line, -1) {
			add(groups[1])
		}
		if groups := urlUser.FindStringSubmatch(line); groups != nil && looksRandom(groups[1]) {
			add(groups[1])
		}
		add(unnamedValue(path.Base(name), line))
		add(settingWithShortPassword(line))
	}
	isOneWord := len(strings.Fields(decoded)) == 1
	hasName := strings.ContainsAny(strings.TrimRight(decoded, "=\r\n"), "=:")
	if isOneWord && !hasName && !isJSON {
		add(decoded)
	}
	plain := unescape(decoded).text
	for _, line := range findPrivateKeys(plain) {
		add(plain[line.start:line.end])
	}
	return values
}

// walkSettings visits each value of a file with its name.
func walkSettings(content string, isJSON bool, visit func(name, value string)) {
	if isJSON {
		walkJSON("", gjson.Parse(content), visit)
	}
	for _, line := range linesOf(yamlBlock.ReplaceAllString(content, ": ")) {
		if groups := setting.FindStringSubmatch(line); groups != nil && !isJSON {
			visit(groups[1]+groups[2], unquoted(groups[3]))
		}
		for _, groups := range innerSetting.FindAllStringSubmatch(line, -1) {
			visit(groups[1], unquoted(groups[2]))
		}
	}
}

func linesOf(content string) []string {
	return strings.FieldsFunc(content, func(r rune) bool { return r == '\n' || r == '\r' })
}

// shortPassword matches a value that is too short to be hidden wherever it occurs, and is neither a word nor a number.
var shortPassword = regexp.MustCompile(`^(\S*\pL\S*\d|\S*\d\S*\pL)\S*$`)

// settingWithShortPassword returns a short password together with its name, or else "". By itself it could be any other text.
func settingWithShortPassword(line string) string {
	const shortest = 6
	groups := setting.FindStringSubmatch(line)
	if groups == nil {
		return ""
	}
	name, value := groups[1]+groups[2], unquoted(groups[3])
	isShort := len(value) >= shortest && len(value) < shortestValue
	if !isShort || !namesSecret(name, value) || !shortPassword.MatchString(value) {
		return ""
	}
	return line[strings.Index(line, name) : len(line)-len(groups[3])+strings.Index(groups[3], value)+len(value)]
}

// unnamedValue returns the password in a line of a file whose format is not names and values.
func unnamedValue(file, line string) string {
	const pgpassFields = 5
	if fields := strings.SplitN(line, ":", pgpassFields); file == ".pgpass" && len(fields) == pgpassFields {
		return fields[pgpassFields-1]
	}
	if groups := netrcPassword.FindStringSubmatch(line); strings.HasSuffix(file, "netrc") && groups != nil {
		return unquoted(groups[1])
	}
	return ""
}

func unquoted(value string) string {
	if groups := quoted.FindStringSubmatch(value); groups != nil {
		return strings.Join(groups[1:], "")
	}
	return strings.TrimLeft(trailingComment.ReplaceAllString(value, ""), `"'`)
}

// walkJSON visits each string with its key. The items of a list have the list's key.
func walkJSON(name string, node gjson.Result, visit func(name, value string)) {
	if node.Type == gjson.String {
		visit(name, node.Str)
		return
	}
	if node.Type == gjson.JSON {
		node.ForEach(func(key, child gjson.Result) bool {
			walkJSON(cmp.Or(key.Str, name), child, visit)
			return true
		})
	}
}
