# shellcheck shell=bash
# The program lists what may follow the verbs typed so far. Anything else completes as a file name.
_headgate() {
    local word verbs=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == -* ]] || verbs+=("$word")
    done
    mapfile -t COMPREPLY < <(compgen -W "$(headgate completions-after "${verbs[@]}" 2>/dev/null)" -- "${COMP_WORDS[COMP_CWORD]}")
}
complete -o default -F _headgate headgate
