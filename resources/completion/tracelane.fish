# fish completion for tracelane and tracelane-cli. Commands, options and their choices are read
# from --help, so they always fit the installed version.

function __tracelane_help
    set -l words (commandline -opc)
    string match -q '*tracelane-cli' -- $words[1]; or set words $words[1]
    $words[1..2] --help 2>/dev/null
end

function __tracelane_options
    string match -q -- '-*' (commandline -ct)
    and __tracelane_help | string replace -rf '^  (?:-., )?(--[a-z-]+)\S* +' '$1'\t
end

function __tracelane_choices
    set -l option (string escape --style=regex -- (commandline -opc)[-1])
    __tracelane_help | string replace -rf "^  (?:-., )?$option=(\S+\|\S+).*" '$1' | string split '|'
end

for program in tracelane tracelane-cli
    complete -c $program -e
    complete -c $program -a '(__tracelane_options)'
    complete -c $program -f -n '__tracelane_choices >/dev/null' -a '(__tracelane_choices)'
end
complete -c tracelane-cli -f -n __fish_is_first_arg \
    -a '(__tracelane_help | string replace -rf "^  ([a-z]+) +" \'$1\'\t)'
