// The package's entry. Pi lists an extension under the name of this file.

export { default } from "./index.ts";
