#compdef tracelane tracelane-cli
# Commands, options and their choices are read from --help, so they always fit the installed
# version.

setopt local_options extended_glob
local program=$words[1] line summary action
local -a command entries match mbegin mend

if [[ $service == tracelane-cli ]]; then
  if ((CURRENT == 2)); then
    entries=(${(f)"$(_call_program commands $program --help | sed -nE 's/^  ([a-z]+) +/\1:/p')"})
    _describe command entries
    return
  fi
  command=($words[2])
  shift words
  ((CURRENT--))
fi

for line in ${(f)"$(_call_program -l options $program ${(q)command} --help 2>/dev/null)"}; do
  [[ $line == (#b)'  '(-?', '|)(--[a-z-]##)(=[^\ ]##|)' '##([^\ ]*) ]] || continue
  summary="[${match[4]//(#m)[\[\]:]/\\$MATCH}]"
  action=_files
  [[ $match[3] != *'|'* ]] || action="(${${match[3]#=}//|/ })"
  entries+=("*$match[2]${match[3]:+=}$summary${match[3]:+:${match[3]#=}:$action}")
done
_arguments $entries '*:trace:_files'
