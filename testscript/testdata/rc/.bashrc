set -u
PS1='ready> '
eval "$(code init bash)"
