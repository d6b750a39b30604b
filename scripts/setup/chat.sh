# Sets chat up in the background, so that the appliance can listen meanwhile.
# shellcheck shell=bash

# Runs the command that follows the model's name, until it ends or this process does.
# appliance/models/chat_setup.py reads the log: it is locked during the work, and gone after success.
chat_meanwhile() {
    local model=$1 chat_log=$venv/chat-setup.log
    # Now, since sudo may ask for a password.
    # shellcheck disable=SC2046  # a list of words
    install_system_packages $(packages_of_extra chat) </dev/null >&2
    has_llama || install_system_packages "${compiler_packages[@]}" </dev/null >&2
    exec 7>>"$chat_log"
    if flock -w 1 7; then  # or else another start is at it
        [[ ! -s $chat_log ]] || echo "Setting up chat did not finish last time: trying again." >&2
        printf '%s\n' "$model" "$(cut -d' ' -f1 /proc/uptime)" >"$chat_log"
        echo "Setting up chat in the background, once. All else works meanwhile." >&2
        set -m  # a process group of its own, which can be ended with every compiler in it
        supervise_chat "${@:2}" </dev/null >&2 &
        # shellcheck disable=SC2034  # for the installer to wait on
        chat_job=$!
        set +m
    fi
    exec 7>&-
}

supervise_chat() {
    set +m
    trap 'trap "" TERM; kill 0' EXIT
    trap 'echo "Setting up chat was interrupted. ${chat_retry-}"; exit 1' TERM
    { tail --pid=$$ -f /dev/null; kill 0; } 7>&- &>/dev/null &
    renice -n 19 -p "$BASHPID" >/dev/null
    # The appliance is about to take a gigabyte. With -v, pip passes on the compiler's progress.
    spare_gb=1 PIP_VERBOSE=1 "$@" &>>"$chat_log" 7>&- &
    if ! wait $!; then
        grep -a '^Error: ' "$chat_log" || true
        echo "Chat could not be set up: see $chat_log. All else works. ${chat_retry-}"
        exit 1
    fi
    rm "$chat_log"
    echo "Chat is set up."
}

# For a checkout. The download runs beside the compiler, and neither is lost if the other fails.
fetch_and_install_chat() {
    "$venv/bin/appliance" models fetch "$1" &
    local fetching=$! installing status=0
    {
        is_done chat || compile_llama  # outside set_up's lock, for which every command waits
        set_up install_extras chat
    } &
    installing=$!
    wait "$fetching" || status=$?
    wait "$installing" && return "$status"
}
