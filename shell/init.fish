# ompkit for fish, where an alias is a function, and "builtin" gets past one.

function omp --description 'OMP, with --resume finding its session in any root'
    command omp-resolve --exec -- $argv
end

# It is run as a command line, so that the agent is a job like any other. What was typed comes back afterwards.
function __ompkit_history
    builtin commandline | builtin read --null --local typed
    builtin set --local cursor (builtin commandline --cursor)
    function __ompkit_restore --on-event fish_postexec --inherit-variable typed --inherit-variable cursor
        builtin functions --erase __ompkit_restore
        builtin commandline --replace -- (builtin string collect -- $typed)
        builtin commandline --cursor $cursor
    end
    builtin commandline --replace ' command code history'
    builtin commandline --function execute
end

# In vi's insert mode the default key would be Esc and then j, so only one that you name is bound there.
if not builtin set --query OMPKIT_KEY
    builtin bind \ej __ompkit_history
else if builtin test -n "$OMPKIT_KEY"
    builtin bind $OMPKIT_KEY __ompkit_history
    builtin bind --mode insert $OMPKIT_KEY __ompkit_history
end
