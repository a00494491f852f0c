# bash completion for tracelane and tracelane-cli. Commands, options and their choices are read
# from --help, so they always fit the installed version.

_tracelane()
{
  local cur prev words cword split command help value
  _init_completion -s || return

  if [[ $1 == *tracelane-cli ]]; then
    if ((cword == 1)); then
      help=$("$1" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
      mapfile -t COMPREPLY < <(compgen -W "$help --help --version" -- "$cur")
      return
    fi
    command=${words[1]}
  fi

  help=$(LC_ALL=C "$1" ${command:+"$command"} --help 2>/dev/null |
    sed -nE 's/^  (-., )?(--[^ ]+).*/\2/p')
  value=$(awk -F= -v option="$prev" '$1 == option { print $2 }' <<<"$help")
  if [[ $value == *'|'* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "${value//|/ }" -- "$cur")
  elif [[ $cur == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$(cut -d= -f1 <<<"$help")" -- "$cur")
  else
    _filedir
  fi
} && complete -F _tracelane tracelane tracelane-cli
