set -u
PS1='ready> '
bindkey -e
eval "$(code init zsh)"
autoload -Uz compinit && compinit -u -D
