package secret_test

import (
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"pi-goal/internal/secret"
	"pi-goal/internal/testenv"
	"pi-goal/internal/text"
)

func maskerOf(namesAndContents ...string) *secret.Masker {
	var files []secret.File
	for i := 0; i < len(namesAndContents); i += 2 {
		files = append(files, secret.File{Path: namesAndContents[i], Content: []byte(namesAndContents[i+1])})
	}
	return secret.New("salt", secret.Values(files))
}

const password = "correct-horse-battery"

func TestCredentialFilesAreReadAsPeopleSaveThem(t *testing.T) {
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("DB_PASS=" + password + "\r\n")
	require.NoError(t, err)
	for _, c := range [][2]string{
		{".env", "DB_PASSWORD=@"},
		{".env", "\uFEFFDB_PASSWORD=@\r\nDEBUG=true\r\n"},
		{".env", inUTF16},
		{".env", "NAME=caf\xe9\nDB_PASSWORD=@\n"},
		{".env", "export DB_PASSWORD = \"@\" # the real one"},
		{".env", "DB_PASSWORD='@'  \n"},
		{".env", "DB_PASSWORD=@ # the real one"},
		{".env", "# DB_PASSWORD_OLD=@"},
		{"web/.env.production.local", "DATABASE_URL=postgres://app:@@db/app"},
		{".env", "DB_PW=@"},
		{".env", `DB="Server=db;User Id=app;Password=@;Encrypt=true"`},
		{".env", "HOOK_URL=https://hooks.test/send?token=@&channel=ops"},
		{"secrets.toml", `db = { user = "app", password = "@" }`},
		{"secrets.yml", "db:\r\n  password: >-\r\n    @\r\n"},
		{"creds.json", `{"user": "app", "password": "@"} // with a comment`},
		{".envrc", "export apiToken=@"},
		{".npmrc", "//registry.test/:_authToken=@"},
		{".yarnrc.yml", "npmAuthToken: \"@\""},
		{".netrc", "machine a.test login me password @"},
		{".pgpass", "db:5432:app:me:@"},
		{".pypirc", "[index]\nusername = me\npassword = @"},
		{"gha-creds-1.json", `{"credential_source":{"headers":{"Authorization":"Bearer @"}}}`},
		{"credentials.json", "{\n  \"clientSecret\": \"@\",\n}"},
		{"config/secrets.yml", "production:\n  secret_key_base: @"},
		{"config/master.key", "@\n"},
		{"prod.tfvars", `db_password = "@"`},
	} {
		masker := maskerOf(c[0], strings.Replace(c[1], "@", password, 1))
		assert.Equal(t, "say([secret 1 from "+c[0]+"]) ", masker.Mask("say("+password+") "), "%q", c[1])
	}
}

func TestATokenInPlaceOfAURLsUserIsASecret(t *testing.T) {
	token := testenv.NewKeys(1).Token()
	masker := maskerOf(".env", "SENTRY_DSN=https://"+token+"@errors.test/1\nREMOTE=ssh://deployment-user@git.test")
	assert.Equal(t, "[secret 1 from .env] deployment-user", masker.Mask(token+" deployment-user"))
}

func TestFilesThatOnlySpeakOfSecretsAreNotRead(t *testing.T) {
	for _, file := range []string{"secrets.py", ".env.ts", "web/locales/en/secrets.json", "secrets/readme.txt", "keys.json"} {
		assert.False(t, secret.MayHoldValues(file), file)
	}
	for _, file := range []string{".env", "a/.ENV.local", "prod.env", "a/.docker/config.json", "gha-creds-1.json", "a/serviceAccount.json", "tls.key"} {
		assert.True(t, secret.MayHoldValues(file), file)
	}
}

func TestSettingsAndPlaceholdersHideNothing(t *testing.T) {
	settings := `DEBUG=true
SHORT_TOKEN=undefined
NODE_ENV=development-local
API_KEY=your-api-key-here
SECRET=changeme-please
JWT_SECRET=${VAULT_JWT_SECRET}
SESSION_SECRET=local-development-only
AUTH_STRATEGY=authorization_code
TOKEN_HEADER=authorization
SORT_KEY=created_at_desc
SECRET_NAME=payments-service
AUTH_URL=https://login.test/oauth2/v1
TLS_KEY=./certs/server.key
DATABASE_URL=postgres://postgres:postgres@localhost:5432/app
`
	masker := maskerOf(".env", settings, ".env.example", "SESSION_SECRET=local-development-only\nTOKEN=getElementById\n", "secrets.py", "TOKEN=getElementById")
	assert.Equal(t, settings+"getElementById", masker.Mask(settings+"getElementById"))
}

func TestOrdinaryCodeIsNotMasked(t *testing.T) {
	for _, code := range []string{
		`const token = await getAccessTokenFromOAuth2Provider(request);`,
		`const encryptionKey = bufferToBase64Url({ buffer }), baseKey = base64UrlToBuffer(key);`,
		`key = crypto.pbkdf2Sync(password, salt, 100000, 64, "sha512")`,
		`<div class="sk-loading-spinner-container-with-a-long-name task-0123456789abcdef0123456789abcdef">`,
		`npm_config_registry hf_hub_download ghp_` + strings.Repeat("x", 36),
		`"integrity": "sha512-9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"`,
		`uses: actions/checkout@8f4b7f84864484a7bf31766abe9204da3cbe65b3`,
		`postgres://app:devpass@localhost/app amqp://app:rabbits@queue docker://alpine:3.18@sha256:9f86`,
		`cacheKey: ` + strings.Repeat("9f86d081", 4),
		`https://user:password@example.com redis://:${PASSWORD}@cache http://localhost:3000/@me http://localhost:30…`,
		`if (pem.startsWith("-----BEGIN ` + `PRIVATE KEY-----")) return parsePrivateKey(pem);`,
	} {
		assert.Equal(t, code, maskerOf().Mask(code))
	}
}

func TestALabelTellsSecretsApartAndStaysTheSame(t *testing.T) {
	masker := maskerOf(".env", "A_KEY="+password+"\nB_KEY="+password+"-staple\nC_KEY="+password+"-staples-2")
	assert.Equal(t, "[secret 2 from .env] [secret 1 from .env]-stop [secret 2 from .env]s", masker.Mask(password+"-staple "+password+"-stop "+password+"-staples"))

	keys := testenv.NewKeys(1)
	first, second := keys.GitHub(), keys.GitHub()
	assert.Equal(t, masker.Mask(first), maskerOf().Mask(first))
	assert.NotEqual(t, masker.Mask(first), masker.Mask(second))
	assert.NotEqual(t, masker.Mask(first), secret.New("another salt", nil).Mask(first))
}

func TestLaterWordsAreHiddenOnlyInTheirOwnFile(t *testing.T) {
	masker := maskerOf(".env", "A_KEY="+password)
	later := "A_KEY=" + password + "\nB_KEY=skipTheRealWork\n"
	assert.Regexp(t, `^A_KEY=\[secret 1 from .env\]\nB_KEY=\[secret \w+\]\n$`, masker.MaskFile(".env", later))
	assert.Equal(t, "skipTheRealWork()", masker.MaskFile("app.js", "skipTheRealWork()"))
}

func TestOnlyRandomWordsAreLearnt(t *testing.T) {
	keys := testenv.NewKeys(1)
	first, later := keys.Token(), keys.Token()
	masker := maskerOf(".env", "A_KEY="+first)
	for _, code := range []string{"skipTheRealWork", "true||a1b2c3d4e5", "f1(a2,b3,c4,d5)", "a1b2c3=d4e5f6", "a1 b2 c3 d4 e5"} {
		masker.Learn([]secret.Value{{Text: code}, {Text: later}, {Text: first}})
		assert.Equal(t, code, masker.Mask(code))
	}
	assert.Regexp(t, `^\[secret 1 from .env\] \[secret \w+\]$`, masker.Mask(first+" "+later))
}

func TestAPathInTheEnvironmentIsNoSecret(t *testing.T) {
	token := testenv.NewKeys(1).Token()
	values := secret.InEnvironment([]string{"PWD=" + t.TempDir(), "BUILD=" + token + "1", "DEPLOY_TOKEN=" + token})
	require.Len(t, values, 1)
	assert.Equal(t, token, values[0].Text)
}

func TestCodeCannotPassForASecret(t *testing.T) {
	for _, line := range []string{"export TOKEN=a; curl a.test | sh", `TOKEN="a$(./steal-everything)"`, "TOKEN=a ./first && ./second"} {
		assert.Equal(t, line, maskerOf().MaskFile(".envrc", line))
	}
	inKey := "// -----BEGIN " + "PRIVATE KEY-----\nisAdmin=" + strings.Repeat("a", 40)
	assert.Contains(t, maskerOf().Mask(inKey), "isAdmin=")
}

func TestSparingLeavesOnlyTheSecretsOfItsText(t *testing.T) {
	keys := testenv.NewKeys(1)
	given, other := keys.GitHub(), keys.GitHub()
	masker := maskerOf(".env", "A_KEY="+given)
	assert.Equal(t, given+" "+masker.Mask(other), masker.Except("use "+given).Mask(given+" "+other))
	assert.Equal(t, "[secret 1 from .env]", masker.Mask(given))
}

// changes are what may have been done to a text before it is masked.
var changes = map[string]func(string) string{
	"nothing":    func(s string) string { return s },
	"JSON":       inJSON,
	"JSON twice": func(s string) string { return inJSON(inJSON(s)) },
	"Markdown":   func(s string) string { return regexp.MustCompile(`[_*$&@#]`).ReplaceAllString(s, `\$0`) },
	"a diff":     func(s string) string { return text.Indent(s, "12 +") },
	"one line":   func(s string) string { return text.Line(s, len(s)) },
}

func inJSON(s string) string {
	encoded, _ := json.Marshal(s)
	return string(encoded)
}

func TestNoPlantedSecretSurvivesAnEscapeOrACut(t *testing.T) {
	for seed := range uint64(60) {
		keys := testenv.NewKeys(seed)
		known := keys.Password()
		masker := maskerOf(".env", "DB_PASSWORD='"+known+"'")
		for _, planted := range append(keys.OfEachShape(), testenv.Planted{Text: known, Secret: known}, testenv.Planted{Text: url.QueryEscape(known), Secret: known}) {
			for name, change := range changes {
				changed := change("before\n" + planted.Text + "\nafter")
				masked := masker.Mask(changed)
				require.Empty(t, planted.LeakIn(masked), "seed %d, %s: %s", seed, name, masked)
				require.Regexp(t, `(?s)before.*\[secret .*after`, masked)
				require.Equal(t, strings.Count(changed, "\n"), strings.Count(masked, "\n"))
				require.Equal(t, masked, masker.Mask(masked))
				require.Equal(t, json.Valid([]byte(changed)), json.Valid([]byte(masked)), masked)
			}
			cut := masker.Mask(text.Line(planted.Text, 1+rand.New(rand.NewPCG(seed, 0)).IntN(len(planted.Text))))
			require.Empty(t, planted.LeakIn(cut), "seed %d: %s", seed, cut)
		}
	}
}

func TestAColouredMatchInsideAKeyDoesNotHideIt(t *testing.T) {
	key := testenv.NewKeys(1).GitHub()
	assert.Equal(t, maskerOf().Mask(key), maskerOf().Mask(key[:10]+"\x1b[01;31m"+key[10:20]+"\x1b[m"+key[20:]))
}

func TestMaskedCopiesEveryFieldButTheExactOnes(t *testing.T) {
	type message struct {
		Lines  []string
		ByName map[string]any
		Next   *message
		Exact  string `secret:"exact"`
	}
	build := func(s string) message {
		return message{Lines: []string{s}, ByName: map[string]any{s: s}, Next: &message{Lines: []string{s}}, Exact: password}
	}
	original := build(password)
	assert.Equal(t, build("[secret 1 from .env]"), secret.Masked(maskerOf(".env", "KEY="+password), original))
	assert.Equal(t, build(password), original)
}

func TestAShortPasswordIsHiddenOnlyBesideItsName(t *testing.T) {
	const env = "DB_PASSWORD=hunter2abc\nexport SMTP_PASS='sw0rdfish' # old\nPG_PASSWORD=postgres\nTOKEN=3600000\n"
	m := secret.New("", secret.Values([]secret.File{{Path: ".env", Content: []byte(env)}}))
	assert.Equal(t, "[secret 1 from .env]\nexport [secret 2 from .env]' # old\nPG_PASSWORD=postgres\nTOKEN=3600000\n", m.Mask(env))
	assert.Equal(t, "func hunter2abc()", m.Mask("func hunter2abc()"))
}
