# shellcheck shell=bash disable=SC2154 # the build puts the two tables before this text

_pendulab_add() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@")
}

# Offers the values of kind $1 that start with $2.
_pendulab_offer() {
    local word=$2
    case $1 in
    file) _pendulab_add -f -- "$word" ;;
    folder) _pendulab_add -d -- "$word" ;;
    stepper) _pendulab_add -o plusdirs -f -X '!*.c' -- "$word" ;;
    topic) _pendulab_add -W 'methods systems experiments' -- "$word" ;;
    format) _pendulab_add -P "${word%"${word##*,}"}" -W 'svg png pdf md tex' -- "${word##*,}" ;;
    methods) _pendulab_add -P "${word%"${word##*,}"}" -W "$(_pendulab_names "$1")" -- "${word##*,}" ;;
    experiments | systems)
        _pendulab_add -W "$(_pendulab_names "$1")" -- "$word"
        _pendulab_add -o plusdirs -f -X '!*.ini' -- "$word"
        ;;
    esac
}

_pendulab_names() {
    "${COMP_WORDS[0]/#\~/$HOME}" list "$1" 2>/dev/null | cut -d ' ' -f 1
}

_pendulab() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]:-none}
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _pendulab_add -W "${!_pendulab_options[*]} --help --version" -- "$word"
    elif [[ ${_pendulab_values[$command $previous]-} ]]; then
        _pendulab_offer "${_pendulab_values[$command $previous]}" "$word"
    elif [[ $word == -* ]]; then
        _pendulab_add -W "${_pendulab_options[$command]-}" -- "$word"
    else
        _pendulab_offer "${_pendulab_values[$command]-}" "$word"
    fi
}

complete -o filenames -F _pendulab pendulab
