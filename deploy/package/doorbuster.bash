# shellcheck shell=bash
# Completes doorbuster's commands and flags from its own --help, and file names for all else.

_doorbuster() {
  local current=${COMP_WORDS[COMP_CWORD]} word help offers command=("$1")
  help=$("${command[@]}" --help 2>/dev/null) || return
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == [a-z]* && $help == *$'\n'"  $word "* ]] || break
    command+=("$word")
    help=$("${command[@]}" --help)
  done

  if [[ $current == -* ]]; then
    offers=$(sed -nE 's/^ +(-.,)? *(--[a-z-]+).*/\2/p' <<<"$help")
  else
    offers=$(sed -nE 's/^  ([a-z][a-z-]*) .*/\1/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$current")
}

complete -o default -F _doorbuster doorbuster
