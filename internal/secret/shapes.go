package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file finds secrets by their form, wherever they come from.

func findShapes(text string) []span {
	return slices.Concat(findPrefixed(text), findPrivateKeys(text), findURLPasswords(text), findNamed(text))
}

// A prefixedKey is a kind of key that its issuer marks with a prefix.
type prefixedKey struct {
	prefix  string
	pattern func() *regexp.Regexp
}

// prefixed describes a key by its literal prefix, a pattern for what further marks its kind, and one for its random body.
// Nothing is compiled until a text holds the prefix.
func prefixed(prefix, kind, body string) prefixedKey {
	const cutBody = `[\w./-]*[A-Z0-9][\w./-]*` + ellipsis
	return prefixedKey{prefix, sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(regexp.QuoteMeta(prefix) + kind + "(?:" + cutBody + "|" + body + ")")
	})}
}

var prefixedKeys = []prefixedKey{
	prefixed("AKIA", ``, `[A-Z2-7]{16}\b`),                               // AWS
	prefixed("ASIA", ``, `[A-Z2-7]{16}\b`),                               // AWS, temporary
	prefixed("AIza", ``, `[\w-]{35}`),                                    // Google
	prefixed("GOCSPX-", ``, `[\w-]{28}`),                                 // Google OAuth client
	prefixed("ya29.", ``, `[\w.-]{40,}`),                                 // Google OAuth token
	prefixed("gh", `[opsur]_`, `[A-Za-z0-9]{30,}`),                       // GitHub
	prefixed("github_pat_", ``, `\w{50,}`),                               // GitHub
	prefixed("gl", `(?:pat|dt|rt|ptt)-`, `[\w-]{20,}(?:\.\w+)*`),         // GitLab
	prefixed("sk-", ``, `(?:[a-z0-9]+-){0,2}(?:[\w-]{80,}|[^\W_]{32,})`), // Anthropic, OpenAI, OpenRouter and others
	prefixed("sk_", `(?:live|test)_`, `[A-Za-z0-9]{20,}`),                // Stripe
	prefixed("rk_", `(?:live|test)_`, `[A-Za-z0-9]{20,}`),                // Stripe
	prefixed("whsec_", ``, `[A-Za-z0-9+/]{24,}=*`),                       // Stripe and Svix webhooks
	prefixed("xox", `[abeprs]-`, `\d[A-Za-z0-9-]{20,}`),                  // Slack
	prefixed("xapp-", ``, `\d[A-Za-z0-9-]{20,}`),                         // Slack
	prefixed("hooks.slack.com/", `[a-z]+/`, `[A-Za-z0-9/]{40,}`),         // Slack webhook
	prefixed("discord.com/api/webhooks/", ``, `\d+/[\w-]{60,}`),          // Discord webhook
	prefixed("npm_", ``, `[A-Za-z0-9]{36}`),                              // npm
	prefixed("pypi-AgE", ``, `[\w-]{50,}`),                               // PyPI
	prefixed("rubygems_", ``, `[a-f0-9]{48}`),                            // RubyGems
	prefixed("dckr_pat_", ``, `[\w-]{27,}`),                              // Docker Hub
	prefixed("hf_", ``, `[A-Za-z0-9]{34,}`),                              // Hugging Face
	prefixed("gsk_", ``, `[A-Za-z0-9]{48,}`),                             // Groq
	prefixed("xai-", ``, `[A-Za-z0-9]{60,}`),                             // xAI
	prefixed("pplx-", ``, `[A-Za-z0-9]{48}`),                             // Perplexity
	prefixed("SG.", ``, `[\w-]{22}\.[\w-]{43}`),                          // SendGrid
	prefixed("shp", `(?:at|ca|pa|ss)_`, `[a-fA-F0-9]{32}`),               // Shopify
	prefixed("dop_v1_", ``, `[a-f0-9]{64}`),                              // DigitalOcean
	prefixed("sb_secret_", ``, `[\w-]{30,}`),                             // Supabase
	prefixed("lin_api_", ``, `[A-Za-z0-9]{40}`),                          // Linear
	prefixed("hvs.", ``, `[\w-]{90,}`),                                   // Vault
	prefixed("AGE-SECRET-KEY-1", ``, `[A-Z0-9]{58}`),                     // age
	prefixed("eyJ", ``, `[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}`),         // a signed JSON Web Token
}

func findPrefixed(text string) []span {
	var spans []span
	for _, key := range prefixedKeys {
		if !strings.Contains(text, key.prefix) {
			continue
		}
		for _, at := range key.pattern().FindAllStringIndex(text, -1) {
			found := strings.TrimSuffix(text[at[0]:at[1]], ellipsis)
			beginsWord := at[0] == 0 || !isAlphanumeric(text[at[0]-1])
			if beginsWord && !isPlaceholder(found) {
				spans = append(spans, span{start: at[0], end: at[0] + len(found)})
			}
		}
	}
	return spans
}

// urlPassword matches from a URL's scheme to the end of its password. A password holds nothing that a shell would run.
var urlPassword = regexp.MustCompile(`://([\w.%+~-]*):([\w.%+~!*=:,^-]+)(?:@([\w.-]*)|` + ellipsis + `)`)

var (
	// localOrExampleHost matches the hosts of documents, tests and containers, such as localhost and db.
	localOrExampleHost = regexp.MustCompile(`(?i)^[\w-]+$|^127\.|(^|\.)example(\.|$)|^(host|hostname|server|proxy|domain)\.[a-z]+$`)
	commonPassword     = regexp.MustCompile(`(?i)^(my|db|the|some|test)?[_-]?(p|pw|pwd|pass|passwd|password|secret|token|key|test|root|admin|guest|postgres|mysql|bar|baz|%[sv]|\d+)\d{0,3}$`)
)

func findURLPasswords(text string) []span {
	var spans []span
	for _, at := range urlPassword.FindAllStringSubmatchIndex(text, -1) {
		user, password := text[at[2]:at[3]], text[at[4]:at[5]]
		isLocal := at[6] >= 0 && localOrExampleHost.MatchString(text[at[6]:at[7]])
		isMadeUp := isLocal || password == user || commonPassword.MatchString(password) || isPlaceholder(password)
		if looksRandom(password) || !isMadeUp {
			spans = append(spans, span{start: at[4], end: at[5]})
		}
	}
	return spans
}

// findNamed finds a random word that follows a secret-like name, as in API_KEY=…, --token … and "Bearer …".
func findNamed(text string) []span {
	const shortest = 16
	var spans []span
	for word := range runsOf(text, inToken) {
		length := word.end - word.start
		isLong := length >= shortest || (length >= shortestStart && isCut(text, word))
		if !isLong {
			continue
		}
		value := text[word.start:word.end]
		// Too little may be left of a word that was cut to tell whether it is random.
		mayBeCutKey := isCut(text, word) && length < 2*shortest && strings.ContainsAny(value, digits)
		mayBeKey := looksRandom(value) || mayBeCutKey
		if mayBeKey && endsInSecretWord(nameBefore(text[:word.start])) && !isPlaceholder(value) {
			spans = append(spans, word)
		}
	}
	return spans
}

// nameBefore returns the name at the end of text, to which the next word is assigned: API_KEY for `API_KEY="`.
func nameBefore(text string) string {
	const reach = 80
	const joiners = " \t\"'`:=>"
	near := strings.TrimRight(text[max(len(text)-reach, 0):], joiners)
	near = strings.TrimSuffix(near, " is")
	return near[strings.LastIndexFunc(near, func(r rune) bool { return r > '~' || !inToken[r] })+1:]
}

// isCut reports whether an ellipsis follows the span, which means that its end was cut off.
func isCut(text string, s span) bool { return strings.HasPrefix(text[s.end:], ellipsis) }
