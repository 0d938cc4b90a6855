# Completions for ompkit, which asks the programs themselves.

function __ompkit_complete
    builtin set --local words (builtin commandline --tokenize --current-process --cut-at-cursor)
    builtin set --local typed (builtin commandline --current-token --cut-at-cursor)
    builtin set --local program (builtin string replace --regex '^(~|\$HOME)/' "$HOME/" -- $words[1])
    builtin command --query -- $program; or return
    builtin set --local unquoted (builtin string unescape -- $typed)
    builtin set --local lines (command $program __complete $words[2..] "$unquoted" 2>/dev/null)
    if builtin test "$lines[1]" = files
        # That is what fish offers for a command that it does not know.
        builtin complete --do-complete "__ompkit_unknown $typed"
    else
        builtin string join \n -- $lines[2..]
    end
end

for __ompkit_program in code omp-sessions omp-resolve omp-tail
    builtin complete --command $__ompkit_program --erase
    builtin complete --command $__ompkit_program --no-files --keep-order --arguments '(__ompkit_complete)'
end
builtin set --erase __ompkit_program
