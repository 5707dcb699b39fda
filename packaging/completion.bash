# shellcheck shell=bash
# Bash completion. Options, commands and checks are asked of the program itself.

_smemlint() {
  local program=$1 word=$2 previous=$3 choices=
  # Bash splits --format=json at the equals sign.
  if [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  word=${word#=}

  case $previous in
    --format) choices="text json sarif gitlab github" ;;
    --fail-on) choices="note warning error never" ;;
    --color) choices="auto always never" ;;
    --checks | explain) choices=$("$program" explain | cut -d ' ' -f 1) ;;
    *)
      if [[ $word == -* ]]; then
        choices=$("$program" --help | sed -nE 's/^  (-[-a-z]+).*/\1/p')
      elif ((COMP_CWORD == 1)) && [[ -n $word ]] && ! compgen -f -- "$word" >/dev/null; then
        choices=$("$program" --help | sed -nE 's/^ +smemlint ([a-z][-a-z]*).*/\1/p')
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _smemlint smemlint
