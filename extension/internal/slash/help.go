package slash

// usage fits a terminal of 80 by 24, beside Pi's editor and footer. The editor's completions explain the rest.
const usage = `/goal [flags] OBJECTIVE   Work on it, and prove it with the project's tests

/goal Fix the date parser
/goal --auto --cost $10 Do phase 1 of PLAN.md
/goal --draft Get this ready for release
/goal --auto --measure ./count.sh --at-most 0 Clear the warnings

To look      /goal [status | tasks | log | diff [--stat] | report [--to FILE]]
To steer     /goal pause | resume | accept | edit | audit | clear
Once done    /goal commit, or to ask for more: /goal resume --hint TEXT
To go back   /goal restore ID [PATH…], where ID is from the log

--check CMD          This command must pass too; the project's tests still run
--keep-tests         The original tests must pass on the new code
--auto               Send the worker back until the audit passes
--cost, --time       Budgets, such as $5 and 2h
Type -- to see all flags. Esc stops the work.`

// Usage is the text of /goal help.
func Usage() string { return usage }
