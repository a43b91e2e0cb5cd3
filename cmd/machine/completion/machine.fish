function __machine_complete
    set -l typed (commandline -ct)
    set -l found (machine complete -- (commandline -opc)[2..] "$typed" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$typed"
    end
end
complete -c machine -f -a '(__machine_complete)'
