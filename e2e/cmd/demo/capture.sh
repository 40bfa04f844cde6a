#!/bin/sh
# Runs the given demo program under tmux, and prints the screen from the worker's false claim to the commit, with its colours.
set -eu

folder=$(mktemp -d)
terminal() { tmux -u -S "$folder/socket" -f /dev/null "$@"; }
trap 'terminal kill-server; rm -r "$folder"' EXIT

await() {
	seconds_left=90
	until terminal capture-pane -p | grep -q "$1"; do
		if [ "$seconds_left" -eq 0 ]; then
			echo "The demo did not show: $1" >&2
			exit 1
		fi
		seconds_left=$((seconds_left - 1))
		sleep 1
	done
}

terminal new-session -d -x 80 -y 150 -e COLORTERM=truecolor "$1" --use-theme dark
await 'Type /goal commit'
# The run ends a moment after the worker's last words.
sleep 1
terminal send-keys -l '/goal commit'
terminal send-keys Enter
await 'Goal committed'
# The picture cannot draw a background across a whole row, as Pi does, so backgrounds are left out.
escape=$(printf '\033')
terminal capture-pane -p -e |
	sed -n '/Done! My new test passes/,/Goal committed/p' |
	sed "s/$escape\[4[89][0-9;]*m//g" |
	cat -s
