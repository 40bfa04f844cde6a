package testenv

import (
	"math/rand/v2"
	"strings"
)

// Keys makes up secrets at run time, so that no scanner finds one in the tests' source.
type Keys struct{ random *rand.Rand }

// NewKeys returns a source that gives the same secrets for the same seed.
func NewKeys(seed uint64) Keys { return Keys{rand.New(rand.NewPCG(seed, seed))} }

const (
	upperCase    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphanumeric = upperCase + "abcdefghijklmnopqrstuvwxyz0123456789"
)

func (k Keys) word(alphabet string, length int) string {
	word := make([]byte, length)
	for i := range word {
		word[i] = alphabet[k.random.IntN(len(alphabet))]
	}
	return string(word)
}

// Password has no known shape, and has signs that JSON and Markdown escape.
func (k Keys) Password() string {
	return k.word(alphanumeric, 5) + "_&" + k.word(alphanumeric+"*#$<", 8) + k.word(alphanumeric, 9)
}

// Token has no known shape, and only letters and digits.
func (k Keys) Token() string { return k.word(alphanumeric, 32) }

// GitHub has the shape of a personal access token.
func (k Keys) GitHub() string { return "ghp_" + k.word(alphanumeric, 36) }

// A Planted secret is one with the text around it that makes it known.
type Planted struct{ Text, Secret string }

// OfEachShape returns one secret for each way in which a shape is recognised.
func (k Keys) OfEachShape() []Planted {
	within := func(before, secret, after string) Planted { return Planted{before + secret + after, secret} }
	var lines []string
	for _, length := range []int{64, 64, 64, 64, 22} {
		lines = append(lines, k.word(alphanumeric+"+/", length))
	}
	const privateKey = " PRIVATE KEY-----"
	return []Planted{
		within("ghp_", k.word(alphanumeric, 36), ""),
		within("AKIA", k.word(upperCase+"234567", 16), ""),
		within("sk-ant-api03-", k.word(alphanumeric+"_-", 95), ""),
		within("eyJ", k.word(alphanumeric, 30)+".eyJ"+k.word(alphanumeric, 60)+"."+k.word(alphanumeric+"_-", 43), ""),
		within("-----BEGIN"+privateKey+"\n", strings.Join(lines, "\n"), "==\n-----END"+privateKey),
		within("postgres://app:", k.word(alphanumeric, 14), "@db.test/app"),
		within("Authorization: Bearer ", k.word("abcdef0123456789", 40), ""),
	}
}

// LeakIn returns eight characters in a row of the secret that text holds, or "" if it holds none.
func (p Planted) LeakIn(text string) string {
	const telling = 8
	for i := range len(p.Secret) - telling + 1 {
		if part := p.Secret[i : i+telling]; strings.Contains(text, part) {
			return part
		}
	}
	return ""
}
