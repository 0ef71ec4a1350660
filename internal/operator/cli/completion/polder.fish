# Completion of polder(1) for fish.
function __polder_complete
    set -l before (commandline -opc | string replace -r '^~/' $HOME/)
    set -l typed (commandline -ct | string trim -c \"\' | string replace -a \\ '')
    for line in ($before[1] complete -- $before[2..] "$typed" 2>/dev/null)
        switch $line
            case :files
                __fish_complete_path "$typed"
            case :dirs
                __fish_complete_directories "$typed"
            case '*'
                printf '%s\n' $line
        end
    end
end
complete -c polder -f -a '(__polder_complete)'
