# Completes the yoke command in bash.

_yoke_options() {
    local case="--set --check --debug"
    case $1 in
    new) echo --example --list ;;
    run) echo "$case" --report --trace --show --restart --time-limit ;;
    plan) echo "$case" ;;
    compare) echo "$case" --variants --rounds --tolerance --csv --html --with-files ;;
    emit) echo "$case" --plugin --loop ;;
    compile) echo "$case" --plugin --loop --arch --ranks --report ;;
    conform) echo --set --rules --time-limit --list ;;
    esac
}

# From their files, since asking the command would start every GPU's runtime.
_yoke_plugins() {
    local folder folders file
    IFS=: read -ra folders <<<"${YOKE_PLUGIN_PATH-}"
    for folder in "${folders[@]}" "$(dirname "$(realpath -q "$(type -P "$1")")")/../lib/yoke"; do
        for file in "$folder"/*.so; do
            [[ ! -e $file ]] || basename "$file" .so
        done
    done
}

# Where it offers nothing, bash offers files.
_yoke() {
    local command=${1/#\~/$HOME} word=$2 before=$3 verb=${COMP_WORDS[1]} offers=
    # Bash splits --option=value at the sign.
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)); then
        offers="new run plan compare emit compile convert devices conform help --version"
    elif [[ $before == --example ]]; then
        offers=$("$command" new --list 2>/dev/null | cut -d' ' -f1)
    elif [[ $word == -* ]]; then
        offers="$(_yoke_options "$verb") --help"
    elif [[ $before == --plugin || $before == conform ]]; then
        offers=$(_yoke_plugins "$command")
    fi
    COMPREPLY=()
    local offer
    for offer in $offers; do
        [[ $offer != "$word"* ]] || COMPREPLY+=("$offer")
    done
}

complete -o default -F _yoke yoke
