# Completion of zsdl for fish. In config.fish: zsdl completion fish | source
function __zsdl_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l answer (zsdl __complete -- $words[2..] "$current" 2>/dev/null)
    if test "$answer[1]" = files
        __fish_complete_path "$current" ""
    else
        string join \n -- $answer[2..]
    end
end
complete -c zsdl -f -a '(__zsdl_complete)'
