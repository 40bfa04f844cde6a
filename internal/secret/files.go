package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file recognises a credential file by its name. Every file of a project is tested, so plain strings are compared before any pattern.

var (
	credentialNames = strings.Fields(`.envrc .flaskenv .dev.vars .npmrc .yarnrc .yarnrc.yml .netrc _netrc .pypirc .pgpass .my.cnf .s3cfg
		.git-credentials .dockercfg auth.json auth.toml gradle.properties local.properties key.properties keystore.properties
		local.settings.json kubeconfig credentials .credentials secret secrets .secrets id_rsa id_dsa id_ecdsa id_ed25519`)
	credentialEndings = strings.Fields(`.env .tfvars .tfvars.json .pem .key .p8 .secret .token .docker/config.json`)
	envVariants       = strings.Fields(`.env. .env- .env_`)
	// A settings file is a credential file if its name holds one of these words.
	credentialWords    = strings.Fields(`creds credential secret serviceaccount service_account service-account adminsdk`)
	settingsExtensions = strings.Fields(`.json .yml .yaml .toml .ini .cfg .conf .properties .txt`)

	// sourceOrTranslation matches files such as .env.ts and locales/en/secrets.json, which only speak of secrets.
	sourceOrTranslation = regexp.MustCompile(`\.([cm]?[jt]s|py|rb|php|go|md)$|(^|/)(locales?|i18n|l10n|lang|translations)/`)
	templateFile        = regexp.MustCompile(`(?i)(^|[._-])(example|sample|template|tmpl|tpl|dist|schema)s?([._-]|$)`)
)

// MayHoldValues reports whether [Values] needs a file: it is a credential file, or a template of one.
func MayHoldValues(file string) bool {
	file = strings.ToLower(file)
	name := path.Base(file)
	isKnown := slices.Contains(credentialNames, name) || hasAny(file, strings.HasSuffix, credentialEndings) || hasAny(name, strings.HasPrefix, envVariants)
	isSecretSettings := hasAny(name, strings.HasSuffix, settingsExtensions) && hasAny(name, strings.Contains, credentialWords)
	return (isKnown || isSecretSettings) && !sourceOrTranslation.MatchString(file)
}

// IsCredentialFile reports whether a file is named like one that holds keys, and is no template.
func IsCredentialFile(file string) bool {
	return MayHoldValues(file) && !isTemplate(file)
}

// isTemplate reports whether a file such as .env.example only shows what a credential file should hold.
func isTemplate(file string) bool { return templateFile.MatchString(path.Base(file)) }

func hasAny(text string, has func(text, part string) bool, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return has(text, part) })
}
