// The entry of version 0.1.0, which settings and command lines may still name.

export { default } from "./pi-goal/index.ts";
